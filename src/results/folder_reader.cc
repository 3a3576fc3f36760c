#include "results/folder_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <functional>
#include <set>
#include <unordered_set>

#include "results/profile_files.h"
#include "results/record_reader.h"

namespace rocksbench {
namespace {

// False for a type that it does not know.
using StoredRecordHandler = std::function<bool(std::string_view type, simdjson::dom::element)>;

void ReadRecordLines(const std::filesystem::path& path, std::vector<Warning>& warnings,
                     const StoredRecordHandler& handle) {
  if (!std::filesystem::exists(path)) return;
  std::ifstream file(path, std::ios::binary);
  simdjson::dom::parser parser;
  std::vector<int64_t> broken;
  int64_t number = 0;
  for (std::string line; std::getline(file, line);) {
    if (++number == 1 && line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const simdjson::dom::element json = parser.parse(line);
      if (!handle(StoredRecordType(json, path), json)) broken.push_back(number);
    } catch (const simdjson::simdjson_error&) {
      broken.push_back(number);
    }
  }
  if (!file.eof()) throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
  if (broken.empty()) return;
  const bool torn = broken.front() == number;
  warnings.push_back(
      {.id = torn ? "torn-line" : "broken-line",
       .finding = fmt::format(
           "Line {} of {} {}{}. The rest was kept.", broken.front(), path.string(),
           torn ? "is cut short" : "is not a record",
           broken.size() > 1 ? fmt::format(", nor are {} more", broken.size() - 1) : ""),
       .remedy = "Repeat the run's command with --resume to measure what is missing."});
}

template <Record T>
bool AppendIfOfType(std::string_view type, simdjson::dom::element json, std::vector<T>& records) {
  if (type != T::kType) return false;
  T record;
  ReadJsonInto(json, record);
  records.push_back(std::move(record));
  return true;
}

// Of the records that share a cell and, where they have one, a trial.
template <class T>
void KeepLastOfEach(std::vector<T>& records) {
  std::unordered_set<std::string> seen;
  const auto first_kept = std::remove_if(records.rbegin(), records.rend(), [&](const T& record) {
    std::string key = record.step + '\0' + record.condition + '\0' + record.arm + '\0';
    if constexpr (requires { record.trial; }) key += std::to_string(record.trial);
    return !seen.insert(std::move(key)).second;
  });
  records.erase(records.begin(), first_kept.base());
}

template <class T>
void MoveToEnd(std::vector<T>& from, std::vector<T>& to) {
  std::ranges::move(from, std::back_inserter(to));
}

Warning MissingShardsWarning(const std::map<int64_t, RunData>& present, int64_t shards) {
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

}  // namespace

bool IsResultFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path / kManifestFile, ignored);
}

RunData ReadResultFolder(const std::filesystem::path& folder) {
  if (!IsResultFolder(folder)) {
    throw InputError("{} is not a result folder: it has no {}", folder.string(), kManifestFile);
  }
  RunData run{.manifest = ReadRecordFile<Manifest>(folder / kManifestFile)};
  for (const std::string_view name : {kResultsFile, kDetailsFile}) {
    ReadRecordLines(folder / name, run.warnings,
                    [&](std::string_view type, simdjson::dom::element json) {
                      return AppendIfOfType(type, json, run.measurements) ||
                             AppendIfOfType(type, json, run.overheads) ||
                             AppendIfOfType(type, json, run.details);
                    });
  }
  KeepLastOfEach(run.measurements);
  KeepLastOfEach(run.details);
  run.profiles = ReadProfiles(folder);
  return run;
}

RunData ReadShards(std::span<const std::filesystem::path> folders) {
  RunData merged;
  std::map<int64_t, RunData> shards;
  for (const std::filesystem::path& folder : folders) {
    RunData run = ReadResultFolder(folder);
    const Manifest& plan = run.manifest;
    if (shards.empty()) merged.manifest = plan;
    if (plan.plan_id != merged.manifest.plan_id) {
      throw InputError(
          "{} and {} hold different plans, so their trials cannot be pooled. Report each alone.",
          folders.front().string(), folder.string());
    }
    if (plan.shards != merged.manifest.shards) {
      throw InputError(
          "{} is one of {} shards and {} one of {}, so their trials overlap. Give "
          "the shards of one split.",
          folders.front().string(), merged.manifest.shards, folder.string(), plan.shards);
    }
    // One copy is taken whole: mixing two would pair arms that never ran together.
    const auto [kept, is_new] = shards.try_emplace(plan.shard);
    const bool fuller = is_new || run.measurements.size() > kept->second.measurements.size();
    if (!is_new) {
      merged.warnings.push_back(
          {.id = "repeated-shard",
           .finding = fmt::format(
               "{} repeats shard {}/{}, which counts once: {}.", folder.string(), plan.shard,
               plan.shards,
               fuller ? "this copy has more trials, and was used" : "this copy was left out"),
           .remedy = "To pool runs, give each its own --shard I/N."});
    }
    if (fuller) kept->second = std::move(run);
  }
  for (auto& [number, run] : shards) {
    MoveToEnd(run.measurements, merged.measurements);
    MoveToEnd(run.details, merged.details);
    MoveToEnd(run.overheads, merged.overheads);
    MoveToEnd(run.profiles, merged.profiles);
    MoveToEnd(run.warnings, merged.warnings);
  }
  if (shards.size() > 1) {
    KeepLastOfEach(merged.measurements);
    KeepLastOfEach(merged.details);
    KeepLastOfEach(merged.profiles);
  }
  if (std::ssize(shards) < merged.manifest.shards) {
    merged.warnings.push_back(MissingShardsWarning(shards, merged.manifest.shards));
  }
  return merged;
}

}  // namespace rocksbench
