#pragma once

#include <filesystem>
#include <string>

namespace rocksbench {

// Builds a driver from the sources that this program carries. Each step throws Error.
class DriverBuild {
 public:
  // Checks for the tools. `scratch` is an empty folder.
  explicit DriverBuild(std::filesystem::path scratch);

  // Returns the library that it found under `root`, a prefix or a built source tree.
  std::string Configure(const std::filesystem::path& root, bool with_micro);
  // Leaves programs in `prefix`/bin that need neither the root nor the scratch folder.
  void Install(const std::filesystem::path& prefix);

 private:
  std::filesystem::path scratch_;
};

}  // namespace rocksbench
