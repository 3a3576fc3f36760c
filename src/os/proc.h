#pragma once

#include <filesystem>
#include <vector>

#include "base/fields.h"

namespace rocksbench {

// The value on the first line that starts with `key`, in a kernel file of "key: value" lines.
std::optional<std::string> ProcText(const std::filesystem::path& file, std::string_view key);

// The number that opens that value.
Count ProcNumber(const std::filesystem::path& file, std::string_view key);

// The words that a process was started with. `pid` is a number, or "self".
std::vector<std::string> CommandLineOf(const std::string& pid);

// The CPUs that this thread may run on.
std::vector<int> AllowedCpus();

}  // namespace rocksbench
