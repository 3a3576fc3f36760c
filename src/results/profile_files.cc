#include "results/profile_files.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "results/record_reader.h"

namespace rocksbench {
namespace {

// Empty when the file is absent.
std::string ReadProfilePart(const std::string& path) {
  return std::filesystem::exists(path) ? FileText(path) : "";
}

std::map<std::string, int64_t> ReadFoldedStacks(const std::string& path) {
  std::map<std::string, int64_t> stacks;
  for (const std::string& line : Split(ReadProfilePart(path), '\n')) {
    if (line.empty()) continue;
    const size_t space = line.rfind(' ');
    int64_t samples = 0;
    std::from_chars(line.data() + (space + 1), line.data() + line.size(), samples);
    if (space == std::string::npos || samples <= 0) {
      throw InputError("{} has a line without a count of samples: {:.80}", path, line);
    }
    stacks[line.substr(0, space)] += samples;
  }
  return stacks;
}

}  // namespace

std::filesystem::path ProfileStem(const std::filesystem::path& folder, const Profile& profile) {
  std::string name = profile.step;
  if (!profile.condition.empty()) name += "-" + profile.condition;
  name += "-" + profile.arm;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '='; }, '_');
  // The hash keeps apart names that differ only in what was replaced or cut.
  const auto hash = static_cast<uint32_t>(
      StableHash(fmt::format("{}\n{}\n{}", profile.step, profile.condition, profile.arm)));
  return folder / kProfilesFolder / fmt::format("{:.160}-{:08x}", name, hash);
}

std::string FoldedText(const Profile& profile) {
  std::string text;
  for (const auto& [stack, samples] : profile.stacks)
    text += fmt::format("{} {}\n", stack, samples);
  return text;
}

void WriteProfile(const std::filesystem::path& folder, const Profile& profile) {
  std::filesystem::create_directories(folder / kProfilesFolder);
  const std::string stem = ProfileStem(folder, profile);
  // The record goes first and comes back last, so that a profile is either whole or absent.
  for (const char* extension : {".json", ".svg", ".diff.svg"}) {
    std::filesystem::remove(stem + extension);
  }
  ReplaceFile(stem + ".folded", FoldedText(profile));
  if (!profile.flame_svg.empty()) ReplaceFile(stem + ".svg", profile.flame_svg);
  if (!profile.differential_svg.empty()) {
    ReplaceFile(stem + ".diff.svg", profile.differential_svg);
  }
  ReplaceFile(stem + ".json", Dump(profile, 2) + "\n");
}

std::vector<Profile> ReadProfiles(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder / kProfilesFolder)) return {};
  std::set<std::string> stems;
  for (const auto& entry : std::filesystem::directory_iterator(folder / kProfilesFolder)) {
    std::filesystem::path path = entry.path();
    if (path.extension() == ".json") stems.insert(path.replace_extension());
  }
  std::vector<Profile> profiles;
  for (const std::string& stem : stems) {
    Profile& profile = profiles.emplace_back(ReadRecordFile<Profile>(stem + ".json"));
    profile.stacks = ReadFoldedStacks(stem + ".folded");
    profile.flame_svg = ReadProfilePart(stem + ".svg");
    profile.differential_svg = ReadProfilePart(stem + ".diff.svg");
  }
  return profiles;
}

}  // namespace rocksbench
