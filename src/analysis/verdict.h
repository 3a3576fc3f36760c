#pragma once

#include <vector>

#include "analysis/figure.h"
#include "analysis/statistics.h"
#include "base/enums.h"

namespace rocksbench {

// What a verdict can judge.
struct Metric {
  std::string_view name;
  std::string_view label;  // For a sentence: "p99 latency".
  Figure figure;
  bool higher_is_better = false;
  bool needs_writes = false;   // It does not apply to a step that only reads.
  std::string_view operation;  // The one kind whose latency it judges, as in "get.p99"; or all.

  Real Read(const Result& result) const;
  std::string_view Heading() const { return operation.empty() ? InfoOf(figure).heading : name; }
  bool IsThroughput() const { return figure == Figure::kOpsPerSec; }
};

// Without those for one kind of operation, which AllMetricNames has too.
const std::vector<std::string>& MetricNames();
std::vector<std::string> AllMetricNames();
// Throws InputError for an unknown name.
const Metric& FindMetric(std::string_view name);

// Faster means better under every metric.
enum class Verdict {
  kBaseline,
  kSlower,
  kFaster,
  kSlightlySlower,
  kSlightlyFaster,
  kSame,
  kUnresolved
};
inline constexpr auto WordsOf(Verdict) {
  return std::array<std::string_view, 7>{
      "baseline", "slower", "faster", "slightly slower", "slightly faster", "same", "unresolved"};
}

// `log_ratio` is of the arm over the baseline, and has a mean.
Verdict Judge(const Estimate& log_ratio, const Metric& metric, double threshold);

// For people, whom a write amplification that is "faster" would puzzle.
std::string_view VerdictText(Verdict verdict, const Metric& metric);

}  // namespace rocksbench
