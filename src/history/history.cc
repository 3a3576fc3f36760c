#include "history/history.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "analysis/compare.h"
#include "analysis/wording.h"
#include "base/error.h"
#include "history/change_points.h"

namespace rocksbench {
namespace {

std::string TimeOfRun(const RunData& run) {
  std::string earliest;
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.time.empty() && (earliest.empty() || measurement.time < earliest))
      earliest = measurement.time;
  }
  return earliest.empty() ? run.manifest.started : earliest;
}

std::time_t SecondsOfRun(const NamedRun& run) {
  const std::string text = TimeOfRun(run.data);
  std::tm time{.tm_isdst = -1};
  strptime(text.c_str(), "%Y-%m-%dT%T", &time);
  return text.ends_with('Z') ? timegm(&time) : std::mktime(&time);
}

// The oldest folders hold no hash of the build.
bool IsSameBaseline(const Arm& a, const Arm& b) {
  const auto setup = [](const Arm& arm) {
    return std::tie(arm.name, arm.release, arm.flags, arm.env, arm.wrapper);
  };
  return setup(a) == setup(b) && (a.build == b.build || a.build.empty() || b.build.empty());
}

bool BaselineChangesBetween(const History& history, size_t earlier, size_t later) {
  return std::any_of(history.runs.begin() + earlier + 1, history.runs.begin() + later + 1,
                     [](const HistoryRun& run) { return run.baseline_changed; });
}

// Adds a point to the arm's series, and its logarithm to the same series of `logs`.
void AddPoint(const Cell& cell, History& history, std::vector<std::vector<RunEstimate>>& logs) {
  const auto place = [](const auto& of) { return std::tie(of.step, of.condition, of.arm); };
  const size_t found =
      std::ranges::find(history.series, place(cell), place) - history.series.begin();
  if (found == history.series.size()) {
    history.series.push_back({cell.step, cell.condition, cell.arm});
    logs.emplace_back();
  }
  std::vector<HistoryPoint>& points = history.series[found].points;
  const size_t index = history.runs.size() - 1;
  const Estimate& log = cell.log_ratio;
  logs[found].push_back(
      {.value = *log.mean,
       .standard_error = log.deviation ? *log.deviation / std::sqrt(log.samples) : Real(),
       .restarts = !points.empty() && BaselineChangesBetween(history, points.back().index, index)});
  points.push_back(
      {history.runs.back().run, *cell.ratio, cell.ratio_low, cell.ratio_high, 1, index});
}

void AddChanges(HistorySeries& series, std::span<const RunEstimate> logs, History& history) {
  double before = 0;
  for (const Stretch& stretch : FindStretches(logs, kErrorRate / history.series.size())) {
    for (HistoryPoint& point : std::span(series.points).subspan(stretch.first))
      point.level = std::exp(stretch.level);
    const double step = stretch.level - std::exchange(before, stretch.level);
    if (!stretch.step_half_width) continue;
    history.changes.push_back({series.step, series.condition, series.arm,
                               series.points[stretch.first].run, std::exp(step),
                               std::exp(step - *stretch.step_half_width),
                               std::exp(step + *stretch.step_half_width),
                               Judge({.mean = step, .half_width = stretch.step_half_width},
                                     FindMetric(history.metric), history.threshold)});
  }
}

}  // namespace

History FollowRuns(std::vector<NamedRun> runs) {
  std::ranges::stable_sort(runs, {}, SecondsOfRun);
  const Manifest& newest = runs.back().data.manifest;
  History history{.metric = newest.metric, .threshold = newest.threshold};
  std::vector<std::vector<RunEstimate>> logs;
  const Arm* last_baseline = nullptr;
  for (auto& [name, run] : runs) {
    if (run.manifest.arms.empty()) throw InputError("the plan in {} has no arms", name);
    run.manifest.metric = history.metric;
    const Arm& baseline = run.manifest.arms.front();
    history.runs.push_back({name, run.manifest.label, TimeOfRun(run), baseline.name,
                            last_baseline != nullptr && !IsSameBaseline(*last_baseline, baseline)});
    last_baseline = &baseline;
    history.warnings.insert(history.warnings.end(), run.warnings.begin(), run.warnings.end());
    for (const Comparison& comparison : Compare(run)) {
      for (const Cell& cell : std::span(comparison.cells).subspan(1)) {
        if (cell.log_ratio.mean && !cell.withheld) AddPoint(cell, history, logs);
      }
    }
  }
  if (history.series.empty()) {
    throw InputError(
        "none of these runs has a ratio to follow. Give each run a baseline that stays the same, "
        "as in --release pinned,nightly.");
  }
  for (size_t i = 0; i < logs.size(); ++i) AddChanges(history.series[i], logs[i], history);
  return history;
}

void FailOnSlower(const History& history) {
  constexpr int64_t kFewestRuns = 3;
  const Metric& metric = FindMetric(history.metric);
  const size_t newest = history.runs.size() - 1;
  std::vector<std::string> slower;
  bool judged = false;
  for (const HistorySeries& series : history.series) {
    if (series.points.back().index != newest) continue;
    int64_t comparable = 0;
    bool lost = false;
    for (const HistoryPoint& point : series.points) {
      if (BaselineChangesBetween(history, point.index, newest)) continue;
      ++comparable;
      // Levels differ only across changes that are beyond chance, so they need no interval.
      const Estimate since{.mean = std::log(series.points.back().level / point.level),
                           .half_width = 0};
      lost |= Judge(since, metric, history.threshold) == Verdict::kSlower;
    }
    if (lost) slower.push_back(series.Name());
    judged |= comparable >= kFewestRuns;
  }
  if (!slower.empty()) {
    throw ErrorWithStatus<3>("{} than in earlier runs: {}", VerdictText(Verdict::kSlower, metric),
                             ListOf(slower));
  }
  if (!judged) {
    throw RunError(
        "--fail-on cannot tell: it needs a ratio in {}, and in {} earlier runs with the same "
        "baseline",
        history.runs.back().run, kFewestRuns - 1);
  }
}

}  // namespace rocksbench
