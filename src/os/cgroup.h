#pragma once

#include <filesystem>

#include "base/fields.h"

namespace rocksbench {

// Each is empty where nothing limits it.
struct CgroupLimits {
  Count memory_bytes;
  Real cpus;  // CPU seconds a second.
};

// The tightest limits of this process's cgroups and those above them, in version 1 or 2.
// `root` holds proc and sys.
CgroupLimits ReadCgroupLimits(const std::filesystem::path& root = "/");

}  // namespace rocksbench
