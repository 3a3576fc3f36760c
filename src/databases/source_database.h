#pragma once

#include <filesystem>

#include "plan/plan.h"

// The user's own database, which is only ever read.
namespace rocksbench {

// Throws InputError for a folder that holds no database, or one in use.
Source InspectSource(const std::filesystem::path& folder);

// Clones it into an empty folder, with its write-ahead logs wherever they are and its options.
void ImportSource(const Source& source, const std::filesystem::path& to);

}  // namespace rocksbench
