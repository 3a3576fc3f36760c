#pragma once

#include <filesystem>
#include <span>

#include "records/run_data.h"

namespace rocksbench {

// Pools folders of one plan: its shards, or several runs of it. What a copy of a folder repeats
// counts once, and missing shards earn a warning. Throws InputError for different plans or splits.
RunData PoolFolders(std::span<const std::filesystem::path> folders);

}  // namespace rocksbench
