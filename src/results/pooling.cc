#include "results/pooling.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "results/attempts.h"
#include "results/folder_reader.h"

namespace rocksbench {
namespace {

struct NamedRun {
  std::string folder;
  RunData run;
};

void RequirePoolable(const NamedRun& first, const NamedRun& other) {
  const Manifest &one = first.run.manifest, &another = other.run.manifest;
  if (one.plan_id != another.plan_id) {
    throw InputError(
        "{} and {} hold different plans, so their trials cannot be pooled. Report each alone.",
        first.folder, other.folder);
  }
  if (one.shards != another.shards) {
    throw InputError(
        "{} is one of {} shards and {} one of {}, so their trials overlap. Give the shards of one "
        "split.",
        first.folder, one.shards, other.folder, another.shards);
  }
}

std::string AttemptName(const Measurement& item) {
  return fmt::format("{}\n{}\n{}\n{}", item.step, item.condition, item.trial, item.attempt);
}

// Removes the attempts that are all in `seen` already, and says whether there were any. No two
// measurements agree in every digit of their times, so one that does is a copy.
bool DropCopies(RunData& run, std::set<std::string>& seen) {
  std::set<std::string> fresh;
  for (const Measurement& item : run.measurements) {
    const std::string identity = fmt::format(
        "{}\n{}\n{}\n{}\n{}\n{}", AttemptName(item), item.arm, item.host, run.manifest.started,
        item.wall_seconds, item.result ? item.result->ops_per_sec.value_or(0) : 0);
    if (seen.insert(identity).second) fresh.insert(AttemptName(item));
  }
  return std::erase_if(run.measurements, [&](const Measurement& item) {
           return !fresh.contains(AttemptName(item));
         }) > 0;
}

template <class T>
void MoveToEnd(std::vector<T>& from, std::vector<T>& to) {
  std::ranges::move(from, std::back_inserter(to));
}

Warning MissingShardsWarning(const std::map<int64_t, std::string>& present, int64_t shards) {
  constexpr size_t kMostNamed = 20;
  std::vector<std::string> missing;
  for (int64_t shard = 1; shard <= shards && missing.size() <= kMostNamed; ++shard) {
    if (present.contains(shard)) continue;
    missing.push_back(missing.size() < kMostNamed ? fmt::format("{}/{}", shard, shards) : "...");
  }
  return {.id = "missing-shards",
          .finding = fmt::format("This report has {} of {} shards. Missing: {}.", present.size(),
                                 shards, fmt::join(missing, ", ")),
          .remedy = "Give every shard's folder to `rocksbench report`, for narrower intervals."};
}

Warning RepeatWarning(const std::string& folder, const std::string& earlier, bool copied) {
  if (copied) {
    return {"repeated-shard",
            fmt::format("{} repeats trials of another folder, which count once.", folder),
            "Leave the copy out."};
  }
  return {"pooled-runs",
          fmt::format("{} and {} are separate runs of one plan. Their trials are pooled, which "
                      "hides any change between them.",
                      earlier, folder),
          "To see each run, report each folder alone."};
}

}  // namespace

RunData PoolFolders(std::span<const std::filesystem::path> folders) {
  std::vector<NamedRun> runs;
  for (const std::filesystem::path& folder : folders) {
    runs.push_back({folder.string(), ReadResultFolder(folder)});
    RequirePoolable(runs.front(), runs.back());
    if (runs.back().run.conclusion && folders.size() > 1) {
      throw InputError("{} holds a search, which chose its own trials. Report it alone.",
                       folder.string());
    }
  }
  if (runs.empty()) return {};
  RunData pool{.manifest = runs.front().run.manifest, .conclusion = runs.front().run.conclusion};
  // The fuller of two copies comes first, so that its trials stay whole.
  std::ranges::stable_sort(runs, {}, [](const NamedRun& named) {
    return std::pair(named.run.manifest.shard, -std::ssize(named.run.measurements));
  });
  std::map<int64_t, std::string> shards;  // The first folder of each.
  std::set<std::string> seen;
  for (size_t i = 0; i < runs.size(); ++i) {
    auto& [folder, run] = runs[i];
    const bool copied = runs.size() > 1 && DropCopies(run, seen);
    if (const auto [first, is_new] = shards.try_emplace(run.manifest.shard, folder); !is_new) {
      pool.warnings.push_back(RepeatWarning(folder, first->second, copied));
      // Its trials bear the same numbers, and must pair only among themselves.
      for (Measurement& item : run.measurements) item.attempt += fmt::format("/{}", i);
    }
    MoveToEnd(run.measurements, pool.measurements);
    MoveToEnd(run.details, pool.details);
    MoveToEnd(run.profiles, pool.profiles);
    MoveToEnd(run.warnings, pool.warnings);
    if (copied) continue;
    MoveToEnd(run.overheads, pool.overheads);
    MoveToEnd(run.timeline, pool.timeline);
  }
  KeepLastOfEach(pool.details);
  KeepLastOfEach(pool.profiles);
  pool.shards_read = std::ssize(shards);
  if (pool.shards_read < pool.manifest.shards)
    pool.warnings.push_back(MissingShardsWarning(shards, pool.manifest.shards));
  return pool;
}

}  // namespace rocksbench
