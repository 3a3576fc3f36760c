#pragma once

#include <filesystem>

#include "records/run_data.h"

namespace rocksbench {

bool IsResultFolder(const std::filesystem::path& path);

// A torn or broken line earns a warning, and the rest is kept. Of repeated trials the best
// attempts count, and of repeated details the last. Throws InputError for a folder without a
// readable plan, or of a newer schema.
RunData ReadResultFolder(const std::filesystem::path& folder);

}  // namespace rocksbench
