#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rocksbench {

struct NewestRun {
  std::vector<std::string> folders;  // Its one folder, or those of its shards.
  size_t other_folders = 0;
};

// Among the result folders directly inside `parent`, such as ./results. Throws InputError.
NewestRun FindNewestRun(const std::filesystem::path& parent);

}  // namespace rocksbench
