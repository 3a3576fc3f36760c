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

// Returns the release's folder. `say` gets a line at each stage.
std::filesystem::path AddRelease(const ReleaseRequest& request,
                                 const std::function<void(const std::string&)>& say);

void RemoveRelease(const std::string& name);

}  // namespace rocksbench
