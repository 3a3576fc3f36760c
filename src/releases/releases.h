#pragma once

#include <filesystem>
#include <vector>

#include "base/fields.h"

namespace rocksbench {

// One build of RocksDB, known only by its driver.
struct Release {
  static constexpr std::string_view kType = "release";
  std::string name;
  std::string source;  // Where the library came from, for the listing.
  std::string driver;  // Stored relative to the release's folder; absolute once read.
  ROCKSBENCH_FIELDS(name, source, driver)
};

// The release list is a folder of folders, each named after its release and holding this file.
inline constexpr std::string_view kReleaseFile = "release.json";
std::filesystem::path ReleasesFolder();

// The one that this program was built with.
Release BuiltInRelease();

// The built-in one, then those that were added, oldest version first.
std::vector<Release> ListReleases();

}  // namespace rocksbench
