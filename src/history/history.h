#pragma once

#include <vector>

#include "analysis/verdict.h"
#include "records/run_data.h"

// Follows each arm's ratio to its baseline through many runs. Machines drift, but ratios do not.
namespace rocksbench {

struct HistoryRun {
  std::string run;  // Its folder, as it was named.
  std::string label;
  std::string time;  // In UTC where it ends in Z, and otherwise local.
  std::string baseline;
  bool baseline_changed = false;  // Another name, build or setting than in the run before.
  ROCKSBENCH_FIELDS(run, label, time, baseline, baseline_changed)
};

struct HistoryPoint {
  std::string run;
  double ratio = 1;
  Real ratio_low, ratio_high;
  double level = 1;  // The mean ratio of the runs between the changes around it.
  ROCKSBENCH_FIELDS(run, ratio, ratio_low, ratio_high, level)

  size_t index = 0;  // In History::runs.
};

struct HistorySeries {
  std::string step, condition, arm;
  std::vector<HistoryPoint> points;
  ROCKSBENCH_FIELDS(step, condition, arm, points)

  std::string Name() const { return arm + " in " + CaseName(step, condition); }
};

struct HistoryChange {
  std::string step, condition, arm;
  std::string run;                                  // The first after the change.
  double ratio = 1, ratio_low = 1, ratio_high = 1;  // The level after it over the one before.
  Verdict verdict = Verdict::kUnresolved;
  ROCKSBENCH_FIELDS(step, condition, arm, run, ratio, ratio_low, ratio_high, verdict)
};

struct History {
  static constexpr std::string_view kType = "history";
  std::string metric;  // This and the threshold are the newest run's.
  double threshold = 0;
  std::vector<HistoryRun> runs;  // From the oldest.
  std::vector<HistorySeries> series;
  std::vector<HistoryChange> changes;
  std::vector<Warning> warnings;
  ROCKSBENCH_FIELDS(metric, threshold, runs, series, changes, warnings)
};

struct NamedRun {
  std::string name;
  RunData data;
};

// Takes one run or more. A history in which nothing moved shows a change at most one time in 20.
History FollowRuns(std::vector<NamedRun> runs);

// Throws Error with status 3 when an arm stands slower, by the threshold, than it once did against
// the same baseline. Otherwise throws RunError unless the newest run could be judged.
void FailOnSlower(const History& history);

}  // namespace rocksbench
