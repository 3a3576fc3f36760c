#include "analysis/steadiness.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/affected_cells.h"
#include "analysis/cell_figures.h"
#include "base/units.h"

namespace rocksbench {
namespace {

void AddEvidence(SteadyEvidence& total, const SteadyEvidence& more) {
  total.turnovers = std::max(total.turnovers, more.turnovers);
  total.flushes += more.flushes;
  total.compactions += more.compactions;
  total.cycles += more.cycles;
  total.skipped_seconds += more.skipped_seconds;
  total.debt_growth = std::max(total.debt_growth, more.debt_growth);
  for (const std::string& trend : more.trending) {
    if (!std::ranges::contains(total.trending, trend)) total.trending.push_back(trend);
  }
  if (more.reached) return;
  total.reached = false;
  total.reason = more.reason;
  total.remedy = more.remedy;
  total.seconds_needed = std::max(total.seconds_needed, more.seconds_needed);
}

}  // namespace

std::optional<SteadyEvidence> EvidenceOf(const Cell& cell) {
  std::optional<SteadyEvidence> total;
  ForEachResult(cell, [&](const Result& result) {
    if (!result.steady) return;
    if (!total) total = SteadyEvidence{.reached = true};
    AddEvidence(*total, *result.steady);
  });
  return total;
}

std::vector<Warning> NotSteadyWarnings(std::span<const Comparison> comparisons) {
  std::map<std::string, std::pair<SteadyEvidence, AffectedCells>> by_reason;
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : comparison.cells) {
      if (cell.steady != false) continue;
      auto& [evidence, affected] = by_reason[cell.evidence->reason];
      AddEvidence(evidence, *cell.evidence);
      affected.Add(comparison, cell);
    }
  }
  std::vector<Warning> warnings;
  for (const auto& [reason, problem] : by_reason) {
    const auto& [evidence, affected] = problem;
    std::string finding =
        fmt::format("No steady state was reached in {}, so there is no verdict: {}.",
                    affected.Describe(), reason);
    if (!evidence.trending.empty())
      finding += " Still trending: " + ListOf(evidence.trending) + ".";
    finding += evidence.seconds_needed ? fmt::format(" It would take about {} for each arm.",
                                                     FormatSeconds(*evidence.seconds_needed))
                                       : " No longer run would reach one.";
    warnings.push_back({"not-steady", std::move(finding), evidence.remedy});
  }
  return warnings;
}

}  // namespace rocksbench
