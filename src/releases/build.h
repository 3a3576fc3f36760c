#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "releases/releases.h"

namespace rocksbench {

// A hash of the driver's sources that this program carries.
const std::string& DriverSourcesId();

// Builds a driver from the sources that this program carries. Each step throws Error.
class DriverBuild {
 public:
  // Checks for the tools. `scratch` is an empty folder, or one that has served these same
  // sources. Then the driver is only linked again, unless RocksDB's headers have changed.
  explicit DriverBuild(std::filesystem::path scratch);

  // Returns the library that it found under `root`, a prefix or a built source tree. An empty
  // `compiler` leaves the choice to CXX and CMake.
  std::string Configure(const std::filesystem::path& root, bool with_micro,
                        const std::string& compiler);
  // Builds the driver, and makes `folder` a whole release.
  void MakeRelease(Release release, const std::filesystem::path& folder);

 private:
  // Leaves programs in `prefix`/bin that need neither the root nor the scratch folder.
  void Install(const std::filesystem::path& prefix);
  // After Install, makes `root` a prefix from which those programs can be built again.
  void KeepLibrary(const std::filesystem::path& prefix, const std::filesystem::path& root) const;
  std::string Setting(const std::string& name) const;
  std::vector<std::string> CacheLines() const;

  std::filesystem::path scratch_;
};

}  // namespace rocksbench
