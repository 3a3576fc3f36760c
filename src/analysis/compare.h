#pragma once

#include <span>
#include <vector>

#include "analysis/statistics.h"
#include "records/run_data.h"

namespace rocksbench {

// What a verdict can judge.
struct Metric {
  std::string_view name;
  std::string_view label;   // For a sentence: "p99 latency".
  std::string_view figure;  // Its name in analysis/figures.h.
  bool higher_is_better;
};

const std::vector<std::string>& MetricNames();
// Throws InputError for an unknown name.
const Metric& FindMetric(std::string_view name);

inline constexpr std::string_view kBaseline = "baseline", kFaster = "faster", kSlower = "slower",
                                  kSlightlyFaster = "slightly faster",
                                  kSlightlySlower = "slightly slower", kSame = "same",
                                  kUnresolved = "unresolved";

// `log_ratio` is of the arm over the baseline, and has a mean.
std::string_view Judge(const Estimate& log_ratio, const Metric& metric, double threshold);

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
  std::optional<std::string> verdict;
  Count more_trials;  // What would probably resolve an unresolved verdict.
  Real more_seconds;
  std::optional<std::string> error;  // From the first trial that failed.
  ROCKSBENCH_FIELDS(step, condition, arm, trials, invalid_trials, failed_trials, pairs, value,
                    value_half_width, ratio, ratio_low, ratio_high, verdict, more_trials,
                    more_seconds, error)

  Estimate log_ratio;
  std::vector<const Measurement*> measurements;  // By trial.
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

// Every step and condition that has a measurement, in the plan's order. Throws InputError for a
// measurement that the plan does not name.
std::vector<Comparison> Compare(const RunData& run);

// The logarithm of arm over baseline in each trial that has both, by the host that ran it.
std::map<std::string, std::vector<double>> LogRatiosByHost(const Cell& baseline, const Cell& arm,
                                                           const Metric& metric);

// The widest 95% half-width, in logs, of any arm's ratio to the baseline; with a single arm, that
// of its own mean. Empty when no arm has two pairs, as when the metric does not apply to the step.
Real WidestHalfWidth(const Manifest& manifest, std::span<const Measurement> one_step_and_condition);

}  // namespace rocksbench
