#include "history/run_folders.h"

#include <set>

#include "base/error.h"
#include "results/folder_reader.h"
#include "results/folder_search.h"
#include "results/pooling.h"

namespace rocksbench {

std::vector<NamedRun> ReadRunFolders(const std::vector<std::string>& paths) {
  std::vector<NamedRun> runs;
  std::set<std::filesystem::path> seen;
  const auto add = [&](const std::string& name, const std::vector<std::filesystem::path>& folders) {
    if (!seen.insert(std::filesystem::canonical(folders.front())).second) return;
    RunData run = PoolFolders(folders);
    run.profiles.clear();  // Those of a year's runs would fill the memory.
    run.timeline.clear();
    runs.push_back({name, std::move(run)});
  };
  for (const std::string& path : paths) {
    if (IsResultFolder(path)) {
      add(path, {path});
      continue;
    }
    const NewestRun inside = FindNewestRun(path);
    if (inside.folders.empty())
      throw InputError("{} is not a result folder, and holds none: there is no {}", path,
                       kManifestFile);
    if (inside.folders.size() > 1 && inside.other_folders == 0) {
      add(path, {inside.folders.begin(), inside.folders.end()});
      continue;
    }
    for (const std::filesystem::path& folder : std::set<std::filesystem::path>(
             std::filesystem::directory_iterator(path), std::filesystem::directory_iterator())) {
      if (IsResultFolder(folder)) add(folder, {folder});
    }
  }
  return runs;
}

}  // namespace rocksbench
