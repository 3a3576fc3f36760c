#pragma once

#include <vector>

#include "analysis/verdict.h"
#include "records/run_data.h"

namespace rocksbench {

// The metric in one measurement. Empty unless it may enter a ratio.
Real JudgedValue(const Measurement& measurement, const Metric& metric);

// One arm in one step and condition. It points into the RunData that it was made from.
struct Cell {
  std::string step, condition, arm;
  int64_t trials = 0;  // Those that gave a result, valid or not.
  int64_t invalid_trials = 0;
  int64_t failed_trials = 0;
  int64_t pairs = 0;  // Trials in which both this arm and the baseline have the metric.
  Real value;         // The metric's mean over the valid trials, and its interval.
  Real value_half_width;
  Real ratio, ratio_low, ratio_high;  // This arm's metric over the baseline's.
  std::optional<Verdict> verdict;
  // Why the verdict is unresolved whatever the interval, so that more trials would not help.
  std::optional<std::string> withheld;
  Count more_trials;  // What would probably resolve an unresolved verdict.
  Real more_seconds;
  std::optional<std::string> error;  // From the first trial that failed.
  Regime regime = Regime::kSettled;
  std::optional<bool> steady;  // Whether every trial was. Empty where none sought a steady state.
  // Jobs and cycles are summed over the trials; turnovers and the time needed are the most of any.
  std::optional<SteadyEvidence> evidence;
  ROCKSBENCH_FIELDS(step, condition, arm, trials, invalid_trials, failed_trials, pairs, value,
                    value_half_width, ratio, ratio_low, ratio_high, verdict, more_trials,
                    more_seconds, error, withheld, regime, steady, evidence)

  Estimate log_ratio;
  std::vector<const Measurement*> measurements;  // By trial.
  std::vector<const TimelinePoint*> timeline;    // Its ageing and its trials, in order.
  const CellDetail* detail = nullptr;
  const Profile* profile = nullptr;
};

// The arms of one step and condition, in the plan's order: the baseline first.
struct Comparison {
  std::string step, condition;
  std::vector<Cell> cells;
  double seconds_per_trial = 0;  // For all arms together.

  std::string Name() const { return CaseName(step, condition); }
};

// Every step and condition that has a measurement or a timeline, in the plan's order. Throws
// InputError for a measurement that the plan does not name.
std::vector<Comparison> Compare(const RunData& run);

// The logarithm of arm over baseline in each attempt that has both, by the host that ran it.
std::map<std::string, std::vector<double>> LogRatiosByHost(const Cell& baseline, const Cell& arm,
                                                           const Metric& metric);

}  // namespace rocksbench
