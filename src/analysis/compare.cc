#include "analysis/compare.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "analysis/cell_figures.h"
#include "analysis/idle_options.h"
#include "analysis/steadiness.h"
#include "base/error.h"

namespace rocksbench {
namespace {

std::vector<double> JudgedValues(const Cell& cell, const Metric& metric) {
  std::vector<double> values;
  for (const Measurement* measurement : cell.measurements) {
    if (const Real value = JudgedValue(*measurement, metric)) values.push_back(*value);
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
  if (!cell.measurements.empty()) cell.regime = cell.measurements.back()->regime;
  cell.evidence = EvidenceOf(cell);
  if (cell.evidence) cell.steady = cell.evidence->reached;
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

std::optional<std::string> WhyWithheld(const Manifest& manifest, const Comparison& comparison,
                                       size_t arm) {
  if (comparison.cells.front().steady == false || comparison.cells[arm].steady == false)
    return "no steady state was reached";
  return WhyArmWasIdle(manifest, comparison, arm);
}

void JudgeArms(Comparison& comparison, const Manifest& manifest) {
  const Metric& metric = FindMetric(manifest.metric);
  for (Cell& cell : comparison.cells) {
    cell.regime = manifest.regime;
    SummariseTrials(cell, metric);
    for (const Measurement* measurement : cell.measurements) {
      comparison.seconds_per_trial += measurement->wall_seconds / cell.measurements.size();
    }
  }
  Cell& baseline = comparison.cells.front();
  if (baseline.trials > baseline.invalid_trials) baseline.verdict = Verdict::kBaseline;
  if (baseline.value) baseline.ratio = 1;
  for (size_t arm = 1; arm < comparison.cells.size(); ++arm) {
    Cell& cell = comparison.cells[arm];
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
    cell.withheld = WhyWithheld(manifest, comparison, arm);
    cell.verdict =
        cell.withheld ? Verdict::kUnresolved : Judge(cell.log_ratio, metric, manifest.threshold);
    if (cell.verdict == Verdict::kUnresolved && !cell.withheld) {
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
      const auto ran = [](const Cell& cell) {
        return !cell.measurements.empty() || !cell.timeline.empty();
      };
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

Real JudgedValue(const Measurement& measurement, const Metric& metric) {
  if (!measurement.result || !measurement.result->valid) return {};
  const Real value = metric.Read(*measurement.result);
  return value && *value > 0 && std::isfinite(*value) ? value : Real();
}

std::vector<Comparison> Compare(const RunData& run) {
  CellGrid grid(run.manifest);
  for (const Measurement& item : run.measurements) grid.CellOf(item).measurements.push_back(&item);
  for (const TimelineEntry& entry : run.timeline)
    grid.CellOf(entry).timeline.push_back(&entry.point);
  for (const CellDetail& detail : run.details) {
    Cell& cell = grid.CellOf(detail);
    cell.detail = &detail;
    if (!cell.timeline.empty()) continue;
    for (const TimelinePoint& point : detail.intervals) cell.timeline.push_back(&point);
  }
  for (const Profile& profile : run.profiles) grid.CellOf(profile).profile = &profile;
  return std::move(grid).JudgeAll();
}

std::map<std::string, std::vector<double>> LogRatiosByHost(const Cell& baseline, const Cell& arm,
                                                           const Metric& metric) {
  std::map<std::string, std::vector<double>> logs;
  for (const Measurement* own : arm.measurements) {
    for (const Measurement* base :
         std::ranges::equal_range(baseline.measurements, own->trial, {}, &Measurement::trial)) {
      if (base->attempt != own->attempt || base->host != own->host) continue;
      const Real over = JudgedValue(*own, metric), under = JudgedValue(*base, metric);
      if (over && under) logs[own->host].push_back(std::log(*over / *under));
    }
  }
  return logs;
}

}  // namespace rocksbench
