#pragma once

#include <filesystem>

#include "records/context.h"

namespace rocksbench {

// The host, with the CPUs and memory that this process may use. A CPU quota counts in whole
// cores. `root` is where its cgroups are looked up.
Machine ThisMachine(const std::filesystem::path& root = "/");

}  // namespace rocksbench
