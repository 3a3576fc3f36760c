#pragma once

#include <filesystem>
#include <vector>

#include "base/fields.h"

namespace rocksbench {

// One build of RocksDB, known only by its driver.
struct Release {
  static constexpr std::string_view kType = "release";
  std::string name;
  std::string source;  // Where the library came from: a package, or the path of the user's build.
  std::string driver;  // Stored relative to the release's folder; absolute once read.
  // A hash of the sources that the driver was built from. Empty for a release that has not kept
  // its library and headers.
  std::string driver_sources;
  std::string compiler;  // The one that built the driver.
  ROCKSBENCH_FIELDS(name, source, driver, driver_sources, compiler)

  // Such as "rocksdb=8.5.3=h699acb7_1". Empty for the user's own build.
  std::string Package() const;
};

inline constexpr std::string_view kPackageSource = "conda-forge ";

// The release list is a folder of folders, each named after its release and holding this file.
inline constexpr std::string_view kReleaseFile = "release.json";
// In a release's folder: a prefix with the library and headers, from which to build another driver.
inline constexpr std::string_view kKeptLibraryFolder = "rocksdb";
std::filesystem::path ReleasesFolder();

// The one that this program was built with.
Release BuiltInRelease();

// Each throws InputError for one that is damaged.
Release ReadReleaseFolder(const std::filesystem::path& folder);
Release ReadAddedRelease(const std::string& name);

// The built-in one, then those that were added, oldest version first.
std::vector<Release> ListReleases();

// Throws InputError, with a suggestion, unless the list has it.
Release FindRelease(const std::string& name);

// The name that the user chose for runs that name no release, or nothing.
std::string ChosenRelease();
// An empty name takes the choice back. Throws Error.
void ChooseRelease(const std::string& name);

}  // namespace rocksbench
