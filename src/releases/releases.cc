#include "releases/releases.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/files.h"
#include "results/record_reader.h"

namespace rocksbench {

namespace {

std::filesystem::path ChosenReleaseFile() {
  return ReleasesFolder().replace_filename("default-release");
}

}  // namespace

std::string Release::Package() const {
  return source.starts_with(kPackageSource) ? source.substr(kPackageSource.size()) : "";
}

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

Release ReadReleaseFolder(const std::filesystem::path& folder) {
  Release release = ReadRecordFile<Release>(folder / kReleaseFile);
  release.driver = folder / release.driver;
  return release;
}

Release ReadAddedRelease(const std::string& name) try {
  Release release = ReadReleaseFolder(ReleasesFolder() / name);
  release.name = name;
  return release;
} catch (const InputError& error) {
  throw InputError("{} 'rocksbench releases remove {}' drops that release.", error.what(), name);
}

std::vector<Release> ListReleases() {
  std::vector<Release> releases = {BuiltInRelease()};
  std::error_code absent;
  for (const auto& folder : std::filesystem::directory_iterator(ReleasesFolder(), absent)) {
    const std::string name = folder.path().filename();
    if (name.starts_with('.') || !std::filesystem::exists(folder.path() / kReleaseFile)) continue;
    releases.push_back(ReadAddedRelease(name));
  }
  std::sort(releases.begin() + 1, releases.end(), [](const Release& a, const Release& b) {
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return releases;
}

Release FindRelease(const std::string& name) {
  std::vector<std::string> names;
  for (const Release& release : ListReleases()) {
    if (release.name == name) return release;
    names.push_back(release.name);
  }
  throw InputError("unknown release '{0}'.{1} 'rocksbench releases add {0}' adds one.", name,
                   Suggest(name, names));
}

std::string ChosenRelease() {
  std::string name;
  std::ifstream(ChosenReleaseFile()) >> name;
  return name;
}

void ChooseRelease(const std::string& name) {
  if (name.empty()) {
    std::filesystem::remove(ChosenReleaseFile());
    return;
  }
  FindRelease(name);
  std::filesystem::create_directories(ChosenReleaseFile().parent_path());
  ReplaceFile(ChosenReleaseFile(), name + '\n');
}

}  // namespace rocksbench
