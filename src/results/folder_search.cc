#include "results/folder_search.h"

#include <algorithm>

#include "results/folder_reader.h"
#include "results/record_reader.h"

namespace rocksbench {

NewestRun FindNewestRun(const std::filesystem::path& parent) {
  std::vector<std::pair<std::string, Manifest>> runs;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(parent, no_folder)) {
    if (!IsResultFolder(entry.path())) continue;
    runs.emplace_back(entry.path(), ReadRecordFile<Manifest>(entry.path() / kManifestFile));
  }
  std::ranges::sort(runs, std::greater(),
                    [](const auto& run) { return std::tie(run.second.started, run.first); });
  std::map<int64_t, std::string> shards;
  for (const auto& [folder, plan] : runs) {
    const Manifest& newest = runs.front().second;
    if (plan.plan_id == newest.plan_id && plan.shards == newest.shards)
      shards.try_emplace(plan.shard, folder);
  }
  NewestRun run{.other_folders = runs.size() - shards.size()};
  for (const auto& [shard, folder] : shards) run.folders.push_back(folder);
  return run;
}

}  // namespace rocksbench
