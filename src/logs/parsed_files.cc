#include "logs/parsed_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/wording.h"

namespace rocksbench {
namespace {

std::string DetailOr(const Result& result, const std::string& name, const std::string& fallback) {
  const auto found = result.details.find(name);
  return found == result.details.end() ? fallback : found->second;
}

// Each kind comes once, as its first case.
void AddParseWarnings(const ParsedDocument& document, std::vector<Warning>& warnings) {
  std::map<std::string, int64_t> counts;
  for (const ParseWarning& item : document.warnings) ++counts[item.id];
  for (const ParseWarning& item : document.warnings) {
    const int64_t count = std::exchange(counts[item.id], 0);
    if (count == 0) continue;
    warnings.push_back({item.id, item.finding, item.remedy});
    if (count > 1)
      warnings.back().finding += fmt::format(" The file has {} more like it.", count - 1);
  }
}

// Drops the folders that all names share.
void ShortenPaths(std::vector<Arm>& arms) {
  std::string shared = arms.front().name;
  for (const Arm& arm : arms) {
    shared.erase(std::ranges::mismatch(shared, arm.name).in1, shared.end());
  }
  for (Arm& arm : arms) arm.name.erase(0, shared.rfind('/') + 1);
}

// "db/LOG", of a path of any length.
std::string LastParts(const std::string& path) {
  const size_t last = path.rfind('/', path.find_last_not_of('/'));
  return last == std::string::npos || last == 0 ? path : path.substr(path.rfind('/', last - 1) + 1);
}

// "name", then "name (2)" when it comes again.
std::string Numbered(const std::string& name, std::map<std::string, int>& seen) {
  const int count = ++seen[name];
  return count == 1 ? name : fmt::format("{} ({})", name, count);
}

// A --report_file has only intervals, which cover all threads.
CellDetail TimelineOf(const ParsedDocument& document, Result& result) {
  CellDetail detail;
  double seconds = 0, ops = 0;
  for (const ParsedInterval& row : document.intervals) {
    if (!row.ops_per_sec || !row.end_seconds) continue;
    const double length = row.seconds.value_or(0);
    detail.intervals.push_back(
        {.end_seconds = *row.end_seconds, .seconds = length, .ops_per_sec = *row.ops_per_sec});
    seconds += length;
    ops += length * *row.ops_per_sec;
  }
  result = {.benchmark = "intervals", .seconds = seconds};
  if (seconds > 0) result.ops_per_sec = ops / seconds;
  return detail;
}

}  // namespace

RunData RunFromParsed(std::span<const ParsedDocument> documents) {
  RunData run;
  Manifest& plan = run.manifest;
  plan.title = "Report on " + (documents.size() == 1 ? LastParts(documents.front().file)
                                                     : CountOf(documents.size(), "file"));
  std::vector<size_t> arm_of;  // For each measurement.
  std::set<std::string> steps;
  for (const ParsedDocument& document : documents) {
    AddParseWarnings(document, run.warnings);
    std::map<std::string, std::pair<size_t, std::map<std::string, int>>> sources;
    const auto add = [&](const Result& result, CellDetail detail) {
      const std::string source = DetailOr(result, "source", document.file);
      auto [entry, is_new] = sources.try_emplace(source);
      auto& [arm, benchmarks] = entry->second;
      if (is_new) {
        arm = plan.arms.size();
        plan.arms.push_back({.name = source});
      }
      // A benchmark that comes again ran on a changed database, so it is no second trial.
      detail.step = Numbered(result.benchmark, benchmarks);
      if (steps.insert(detail.step).second) plan.steps.push_back(detail.step);
      detail.context.release = DetailOr(result, "version", document.rocksdb_version.value_or("?"));
      for (const ParsedOption& option : document.options) {
        if (option.scope == "db_bench") detail.context.options[option.name] = option.value;
      }
      run.measurements.push_back(
          {.step = detail.step, .wall_seconds = result.seconds.value_or(0), .result = result});
      run.details.push_back(std::move(detail));
      arm_of.push_back(arm);
    };
    for (const Result& result : document.results) add(result, {});
    if (document.kind == "report" && document.results.empty() && !document.intervals.empty()) {
      Result result;
      CellDetail detail = TimelineOf(document, result);
      add(result, std::move(detail));
    }
  }
  if (plan.arms.empty()) return run;
  ShortenPaths(plan.arms);
  std::map<std::string, int> names;
  for (Arm& arm : plan.arms) arm.name = Numbered(arm.name, names);
  for (size_t i = 0; i < arm_of.size(); ++i) {
    run.measurements[i].arm = run.details[i].arm = plan.arms[arm_of[i]].name;
  }
  const bool same_steps = run.measurements.size() == plan.arms.size() * plan.steps.size();
  if (plan.arms.size() > 2 && same_steps) plan.tables = {"relative"};
  return run;
}

}  // namespace rocksbench
