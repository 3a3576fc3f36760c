#pragma once

#include <filesystem>
#include <span>

#include "records/run_data.h"

namespace rocksbench {

bool IsResultFolder(const std::filesystem::path& path);

// A torn or broken line earns a warning, and the rest is kept. Of repeated measurements and details
// the last counts. Throws InputError for a folder without a readable plan, or of a newer schema.
RunData ReadResultFolder(const std::filesystem::path& folder);

// Pools the shards of one plan. A repeated shard counts once, and missing ones earn a warning.
// Throws InputError for folders of different plans.
RunData ReadShards(std::span<const std::filesystem::path> folders);

}  // namespace rocksbench
