#include "analysis/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/text.h"
#include "records/operation_kinds.h"

namespace rocksbench {
namespace {

constexpr Metric kMetrics[] = {
    {"ops_per_sec", "throughput", Figure::kOpsPerSec, /*higher_is_better=*/true},
    {"p50", "p50 latency", Figure::kP50Ns},
    {"p99", "p99 latency", Figure::kP99Ns},
    {"p999", "p99.9 latency", Figure::kP999Ns},
    {"cpu", "CPU for each operation", Figure::kCpuNsPerOp},
    {"w_amp", "write amplification", Figure::kWAmp, false, /*needs_writes=*/true},
    // The time stalled is often 0, which has no ratio.
    {"stall", "share of time not stalled", Figure::kUnstalledRatio, true, true},
    {"space", "space on disk", Figure::kSpaceBytes},
    {"memory", "peak memory", Figure::kPeakRssBytes},
};

constexpr std::pair<Figure, Real Latency::*> kJudgedPercentiles[] = {
    {Figure::kP50Ns, &Latency::p50},
    {Figure::kP99Ns, &Latency::p99},
    {Figure::kP999Ns, &Latency::p999}};

const std::vector<Metric>& AllMetrics() {
  static std::deque<std::string> texts;  // Which the metrics only view.
  static const std::vector<Metric> all = [] {
    std::vector<Metric> metrics(std::begin(kMetrics), std::end(kMetrics));
    for (const std::string_view kind : kOperationKinds) {
      for (const auto& [figure, member] : kJudgedPercentiles) {
        Metric metric = *std::ranges::find(kMetrics, figure, &Metric::figure);
        metric.name = texts.emplace_back(fmt::format("{}.{}", kind, metric.name));
        metric.label = texts.emplace_back(fmt::format("{} of {}", metric.label, kind));
        metric.operation = kind;
        metrics.push_back(metric);
      }
    }
    return metrics;
  }();
  return all;
}

}  // namespace

Real Metric::Read(const Result& result) const {
  if (operation.empty()) return InfoOf(figure).read(result);
  const auto stats = result.operations.find(std::string(operation));
  if (stats == result.operations.end()) return {};
  for (const auto& [judged, member] : kJudgedPercentiles) {
    if (judged == figure) return stats->second.latency_ns.*member;
  }
  return {};
}

const std::vector<std::string>& MetricNames() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const Metric& metric : kMetrics) all.emplace_back(metric.name);
    return all;
  }();
  return names;
}

std::vector<std::string> AllMetricNames() {
  std::vector<std::string> names;
  for (const Metric& metric : AllMetrics()) names.emplace_back(metric.name);
  return names;
}

const Metric& FindMetric(std::string_view name) {
  const auto found = std::ranges::find(AllMetrics(), name, &Metric::name);
  if (found == AllMetrics().end()) {
    const bool of_one_kind = name.contains('.');
    RequireKnown("metric", name, of_one_kind ? AllMetricNames() : MetricNames());
  }
  return *found;
}

Verdict Judge(const Estimate& log_ratio, const Metric& metric, double threshold) {
  using enum Verdict;
  if (!log_ratio.half_width) return kUnresolved;
  const double mean = *log_ratio.mean, half_width = *log_ratio.half_width;
  // A ratio that is exactly on the threshold must not fall short of it by rounding.
  constexpr double kRounding = 1e-12;
  if (std::abs(mean) > half_width) {
    const bool better = (mean > 0) == metric.higher_is_better;
    if (std::abs(std::expm1(mean)) + kRounding >= threshold) return better ? kFaster : kSlower;
    return better ? kSlightlyFaster : kSlightlySlower;
  }
  const bool narrow =
      std::expm1(mean + half_width) <= threshold && std::expm1(mean - half_width) >= -threshold;
  return narrow ? kSame : kUnresolved;
}

std::string_view VerdictText(Verdict verdict, const Metric& metric) {
  if (metric.IsThroughput()) return WordOf(verdict);
  switch (verdict) {
    case Verdict::kSlower:
      return "worse";
    case Verdict::kFaster:
      return "better";
    case Verdict::kSlightlySlower:
      return "slightly worse";
    case Verdict::kSlightlyFaster:
      return "slightly better";
    default:
      return WordOf(verdict);
  }
}

}  // namespace rocksbench
