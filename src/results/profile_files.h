#pragma once

#include <filesystem>
#include <vector>

#include "records/profile.h"

namespace rocksbench {

// The path of a profile's files in a result folder, less their extension.
std::filesystem::path ProfileStem(const std::filesystem::path& folder, const Profile& profile);

// One "stack count" line for each stack, as flamegraph.pl reads them.
std::string FoldedText(const Profile& profile);

// Replaces any earlier profile of the same cell. Throws RunError.
void WriteProfile(const std::filesystem::path& folder, const Profile& profile);

std::vector<Profile> ReadProfiles(const std::filesystem::path& folder);

}  // namespace rocksbench
