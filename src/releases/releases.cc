#include "releases/releases.h"

#include <algorithm>
#include <cstring>

#include "results/record_reader.h"

namespace rocksbench {

std::filesystem::path ReleasesFolder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  std::filesystem::path home = variable("ROCKSBENCH_HOME");
  if (home.empty()) {
    const std::filesystem::path data = variable("XDG_DATA_HOME");
    home = (data.empty() ? variable("HOME") / ".local/share" : data) / "rocksbench";
  }
  return std::filesystem::absolute(home) / "releases";
}

Release BuiltInRelease() {
  const std::filesystem::path programs =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return {BUILT_IN_RELEASE, "built in", programs / "rocksbench-driver"};
}

std::vector<Release> ListReleases() {
  std::vector<Release> releases = {BuiltInRelease()};
  std::error_code absent;
  for (const auto& folder : std::filesystem::directory_iterator(ReleasesFolder(), absent)) {
    const std::string name = folder.path().filename();
    if (name.starts_with('.') || !std::filesystem::exists(folder.path() / kReleaseFile)) continue;
    try {
      releases.push_back(ReadRecordFile<Release>(folder.path() / kReleaseFile));
    } catch (const InputError& error) {
      throw InputError("{} 'rocksbench releases remove {}' drops that release.", error.what(),
                       name);
    }
    Release& release = releases.back();
    release.name = name;
    release.driver = folder.path() / release.driver;
  }
  std::sort(releases.begin() + 1, releases.end(), [](const Release& a, const Release& b) {
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return releases;
}

}  // namespace rocksbench
