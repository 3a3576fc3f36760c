#pragma once

#include <functional>
#include <optional>

#include "releases/releases.h"

// Each changes the release list in one rename, or throws Error and leaves it as it was.
namespace rocksbench {

struct ReleaseRequest {
  std::string name;                 // Without `from`, a version that conda-forge has.
  std::optional<std::string> from;  // An install prefix or a built source tree.
  bool with_micro = false;
};

// Gets a line at each stage of a build.
using Narrator = std::function<void(const std::string&)>;

// Returns the release's folder.
std::filesystem::path AddRelease(const ReleaseRequest& request, const Narrator& say);

// Builds an added release's driver again, against the library that it has kept, or else against its
// source. Without `always`, it leaves one that is up to date.
Release RefreshRelease(const std::string& name, bool always, const Narrator& say);

void RemoveRelease(const std::string& name);

}  // namespace rocksbench
