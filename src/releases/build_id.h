#pragma once

#include <filesystem>
#include <string>

namespace rocksbench {

// A hash of a driver's code and of the librocksdb that it loads, wherever they lie.
// Throws RunError.
std::string BuildIdOf(const std::filesystem::path& driver);

}  // namespace rocksbench
