#include "analysis/gate.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/cell_figures.h"
#include "analysis/wording.h"
#include "base/error.h"

namespace rocksbench {
namespace {

std::vector<std::string> CasesWithoutResults(const Manifest& plan,
                                             std::span<const Comparison> comparisons) {
  std::set<std::string> measured;
  for (const Comparison& comparison : comparisons) measured.insert(comparison.Name());
  std::vector<Condition> conditions = plan.conditions;
  if (conditions.empty()) conditions.emplace_back();
  std::vector<std::string> missing;
  for (const std::string& step : plan.steps) {
    for (const Condition& condition : conditions) {
      std::string name = CaseName(step, condition.name);
      if (!measured.contains(name)) missing.push_back(std::move(name));
    }
  }
  return missing;
}

// Why the gate cannot pass the cell; empty when it can.
std::string_view GapIn(const Cell& baseline, const Cell& cell, const Metric& metric) {
  if (baseline.trials == baseline.invalid_trials || cell.trials == cell.invalid_trials)
    return "there is no valid result to compare";
  if (metric.needs_writes && OnlyReads(baseline) && OnlyReads(cell)) return "";
  if (baseline.steady == false || cell.steady == false) return "no steady state was reached";
  return cell.ratio_low ? "" : "there is no interval, which takes two trials,";
}

}  // namespace

bool IsBeyondChance(const Cell& cell, int64_t intervals) {
  const Estimate& logs = cell.log_ratio;
  if (!logs.deviation) return false;
  // Bonferroni's correction. A loss lies on one side, and HalfWidth splits its rate between two.
  const double error_rate = std::min(kErrorRate, 2 * kErrorRate / intervals);
  return std::abs(*logs.mean) > HalfWidth(*logs.deviation, logs.samples, error_rate);
}

void FailOnSlower(const RunData& run) {
  const Manifest& plan = run.manifest;
  const Metric& metric = FindMetric(plan.metric);
  const std::vector<Comparison> comparisons = Compare(run);
  int64_t intervals = 0;
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : comparison.cells) intervals += cell.ratio_low ? 1 : 0;
  }
  std::vector<std::string> slower;
  std::map<std::string_view, std::vector<std::string>> gaps;
  bool judged = false;
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : std::span(comparison.cells).subspan(1)) {
      const std::string place = cell.arm + " in " + comparison.Name();
      if (cell.verdict == Verdict::kSlower && IsBeyondChance(cell, intervals))
        slower.push_back(place);
      if (const auto gap = GapIn(comparison.cells.front(), cell, metric); !gap.empty())
        gaps[gap].push_back(place);
      judged |= cell.ratio_low && !cell.withheld;
    }
  }
  if (!slower.empty()) {
    throw ErrorWithStatus<3>("{} than the baseline: {}", VerdictText(Verdict::kSlower, metric),
                             ListOf(slower));
  }
  if (run.shards_read < plan.shards) {
    throw RunError(
        "--fail-on cannot tell from {} of {} shards. Give every shard's folder to `rocksbench "
        "report --fail-on slower`.",
        run.shards_read, plan.shards);
  }
  if (const auto missing = CasesWithoutResults(plan, comparisons); !missing.empty()) {
    throw RunError("--fail-on cannot tell, as {} did not run. Resume with a larger --budget.",
                   ListOf(missing));
  }
  if (!gaps.empty()) {
    throw RunError(
        "--fail-on cannot tell, as {} for {}. See the report's warnings, or raise --budget.",
        gaps.begin()->first, ListOf(gaps.begin()->second));
  }
  if (!judged) {
    throw RunError(
        "--fail-on cannot tell: it needs a step in which two arms have {}, and in which their "
        "flags have something to act on",
        metric.label);
  }
}

}  // namespace rocksbench
