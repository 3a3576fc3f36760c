#include "analysis/compare.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "analysis/figures.h"
#include "base/error.h"
#include "base/text.h"

namespace rocksbench {
namespace {

constexpr Metric kMetrics[] = {
    {"ops_per_sec", "throughput", "ops_per_sec", true},
    {"p50", "p50 latency", "p50_ns", false},
    {"p99", "p99 latency", "p99_ns", false},
    {"cpu", "CPU for each operation", "cpu_ns_per_op", false},
    {"w_amp", "write amplification", "w_amp", false},
};

// Empty unless it may enter a ratio.
Real JudgedValue(const Measurement& measurement, const Figure& figure) {
  if (!measurement.result || !measurement.result->valid) return {};
  const Real value = figure.read(*measurement.result);
  return value && *value > 0 && std::isfinite(*value) ? value : Real();
}

std::vector<double> JudgedValues(const Cell& cell, const Metric& metric) {
  const Figure& figure = FindFigure(metric.figure);
  std::vector<double> values;
  for (const Measurement* measurement : cell.measurements) {
    if (const Real value = JudgedValue(*measurement, figure)) values.push_back(*value);
  }
  return values;
}

void SummariseTrials(Cell& cell, const Metric& metric) {
  std::ranges::stable_sort(cell.measurements, {}, &Measurement::trial);
  for (const Measurement* measurement : cell.measurements) {
    if (measurement->result) {
      ++cell.trials;
      if (!measurement->result->valid) ++cell.invalid_trials;
    } else if (++cell.failed_trials == 1) {
      cell.error = measurement->error.value_or("it gave no result");
    }
  }
  const Estimate own = EstimateMean(JudgedValues(cell, metric));
  cell.value = own.mean;
  cell.value_half_width = own.half_width;
}

// A verdict comes once the interval either leaves 1 or fits within the threshold.
void EstimateCostToResolve(Cell& cell, double threshold, double seconds_per_trial) {
  if (!cell.log_ratio.deviation) return;
  const double distance = std::abs(*cell.log_ratio.mean);
  const Count needed = SamplesNeeded(*cell.log_ratio.deviation,
                                     std::max(distance, std::log1p(threshold) - distance));
  if (!needed) return;
  cell.more_trials = std::max<int64_t>(1, *needed - cell.pairs);
  cell.more_seconds = *cell.more_trials * seconds_per_trial;
}

void JudgeArms(Comparison& comparison, const Manifest& manifest) {
  const Metric& metric = FindMetric(manifest.metric);
  for (Cell& cell : comparison.cells) {
    SummariseTrials(cell, metric);
    for (const Measurement* measurement : cell.measurements) {
      comparison.seconds_per_trial += measurement->wall_seconds / cell.measurements.size();
    }
  }
  Cell& baseline = comparison.cells.front();
  if (baseline.trials > baseline.invalid_trials) baseline.verdict = kBaseline;
  if (baseline.value) baseline.ratio = 1;
  for (Cell& cell : std::span(comparison.cells).subspan(1)) {
    std::vector<double> logs;
    for (const auto& [host, some] : LogRatiosByHost(baseline, cell, metric)) {
      logs.insert(logs.end(), some.begin(), some.end());
    }
    if (logs.empty()) continue;
    cell.log_ratio = EstimateMean(logs);
    cell.pairs = cell.log_ratio.samples;
    cell.ratio = std::exp(*cell.log_ratio.mean);
    if (const Real half_width = cell.log_ratio.half_width) {
      cell.ratio_low = *cell.ratio / std::exp(*half_width);
      cell.ratio_high = *cell.ratio * std::exp(*half_width);
    }
    cell.verdict = Judge(cell.log_ratio, metric, manifest.threshold);
    if (cell.verdict == kUnresolved) {
      EstimateCostToResolve(cell, manifest.threshold, comparison.seconds_per_trial);
    }
  }
}

// Sorts records into the cells of a plan.
class CellGrid {
 public:
  explicit CellGrid(const Manifest& manifest) : manifest_(manifest) {
    for (const std::string& step : manifest.steps) steps_.emplace(step, steps_.size());
    for (const Condition& item : manifest.conditions) {
      conditions_.emplace(item.name, conditions_.size());
    }
    if (conditions_.empty()) conditions_[""] = 0;
    for (size_t i = 0; i < manifest.arms.size(); ++i) arms_.emplace(manifest.arms[i].name, i);
  }

  Cell& CellOf(const auto& record) {
    Comparison& comparison = comparisons_[{IndexOf(steps_, "step", record.step),
                                           IndexOf(conditions_, "condition", record.condition)}];
    if (comparison.cells.empty()) {
      comparison = {.step = record.step, .condition = record.condition};
      for (const Arm& arm : manifest_.arms) {
        comparison.cells.push_back(
            {.step = record.step, .condition = record.condition, .arm = arm.name});
      }
    }
    return comparison.cells[IndexOf(arms_, "arm", record.arm)];
  }

  std::vector<Comparison> JudgeAll() && {
    std::vector<Comparison> judged;
    for (auto& [position, comparison] : comparisons_) {
      const auto ran = [](const Cell& cell) { return !cell.measurements.empty(); };
      if (std::ranges::none_of(comparison.cells, ran)) continue;
      JudgeArms(judged.emplace_back(std::move(comparison)), manifest_);
    }
    return judged;
  }

 private:
  using Index = std::unordered_map<std::string, size_t>;

  static size_t IndexOf(const Index& index, std::string_view kind, const std::string& name) {
    const auto found = index.find(name);
    if (found == index.end()) {
      throw InputError("a result names the {} '{}', which {} lacks: they are of different runs",
                       kind, name, kManifestFile);
    }
    return found->second;
  }

  const Manifest& manifest_;
  Index steps_, conditions_, arms_;
  std::map<std::pair<size_t, size_t>, Comparison> comparisons_;
};

}  // namespace

const std::vector<std::string>& MetricNames() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const Metric& metric : kMetrics) all.emplace_back(metric.name);
    return all;
  }();
  return names;
}

const Metric& FindMetric(std::string_view name) {
  RequireKnown("metric", name, MetricNames());
  return *std::ranges::find(kMetrics, name, &Metric::name);
}

std::string_view Judge(const Estimate& log_ratio, const Metric& metric, double threshold) {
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

std::vector<Comparison> Compare(const RunData& run) {
  CellGrid grid(run.manifest);
  for (const Measurement& item : run.measurements) grid.CellOf(item).measurements.push_back(&item);
  for (const CellDetail& detail : run.details) grid.CellOf(detail).detail = &detail;
  for (const Profile& profile : run.profiles) grid.CellOf(profile).profile = &profile;
  return std::move(grid).JudgeAll();
}

std::map<std::string, std::vector<double>> LogRatiosByHost(const Cell& baseline, const Cell& arm,
                                                           const Metric& metric) {
  const Figure& figure = FindFigure(metric.figure);
  std::map<std::string, std::vector<double>> logs;
  for (const Measurement* own : arm.measurements) {
    const auto base =
        std::ranges::lower_bound(baseline.measurements, own->trial, {}, &Measurement::trial);
    if (base == baseline.measurements.end()) break;
    if ((*base)->trial != own->trial || (*base)->host != own->host) continue;
    const Real over = JudgedValue(*own, figure), under = JudgedValue(**base, figure);
    if (over && under) logs[own->host].push_back(std::log(*over / *under));
  }
  return logs;
}

Real WidestHalfWidth(const Manifest& manifest,
                     std::span<const Measurement> one_step_and_condition) {
  Comparison comparison{.cells = std::vector<Cell>(manifest.arms.size())};
  for (const Measurement& measurement : one_step_and_condition) {
    const auto arm = std::ranges::find(manifest.arms, measurement.arm, &Arm::name);
    comparison.cells.at(arm - manifest.arms.begin()).measurements.push_back(&measurement);
  }
  if (comparison.cells.size() == 1) {
    std::vector<double> logs = JudgedValues(comparison.cells.front(), FindMetric(manifest.metric));
    for (double& value : logs) value = std::log(value);
    return EstimateMean(logs).half_width;
  }
  JudgeArms(comparison, manifest);
  Real widest;
  for (const Cell& cell : comparison.cells) widest = std::max(widest, cell.log_ratio.half_width);
  return widest;
}

}  // namespace rocksbench
