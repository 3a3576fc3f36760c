#pragma once

#include <filesystem>
#include <vector>

#include "base/fields.h"

namespace rocksbench {

// What RocksDB makes of some flags.
struct OpenedOptions {
  TextMap options;   // As in Context::options.
  std::string file;  // The OPTIONS file that it writes.
};

// Has the driver open an empty database in `folder`, which it wipes. Throws InputError with the
// reason when that fails.
OpenedOptions OpenWith(const std::string& driver, const TextMap& flags,
                       const std::filesystem::path& folder);

// The names whose values differ, in order.
std::vector<std::string> DifferingOptions(const TextMap& before, const TextMap& after);

// What a configuration sets aside, in bytes.
struct MemoryPlan {
  double memtables = 0;
  double block_cache = 0;
  double other_caches = 0;
  double indexes_and_filters = 0;  // Those outside the block cache. It is an estimate.
};
MemoryPlan MemoryOf(const TextMap& options, double data_bytes);

// The text of an OPTIONS file, with those changes alone that lead from `before` to `after`.
std::string PatchOptionsFile(const std::string& own, const std::string& before,
                             const std::string& after);

// C++ for the changes that an OPTIONS file cannot hold.
std::vector<std::string> CodeFor(const OpenedOptions& before, const OpenedOptions& after);

}  // namespace rocksbench
