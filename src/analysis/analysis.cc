#include "analysis/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/idle_options.h"
#include "analysis/stable_callers.h"
#include "analysis/warnings.h"
#include "analysis/wording.h"
#include "records/conclusion.h"

namespace rocksbench {
namespace {

// Whether functions may have been renamed or inlined between the two.
bool NamesMayDiffer(const Cell& baseline, const Cell& arm) {
  if (baseline.detail == nullptr || arm.detail == nullptr) return false;
  const Context &before = baseline.detail->context, &after = arm.detail->context;
  return before.release != after.release || before.build.compiler != after.build.compiler;
}

void SummariseProfiles(Analysis& analysis) {
  constexpr double kEnoughRooted = 0.9;
  std::set<std::string> stripped;
  std::vector<std::string> unchanged;
  double least_rooted = 1;
  for (const Comparison& comparison : analysis.comparisons) {
    const Profile* baseline = comparison.cells.front().profile;
    for (const Cell& cell : comparison.cells) {
      const Profile* profile = cell.profile;
      if (profile == nullptr) continue;
      analysis.profiles.push_back({cell.step, cell.condition, cell.arm, profile->event,
                                   CostByRole(*profile), profile->instructions_per_op,
                                   profile->cycles_per_op, profile->rooted_share});
      if (baseline != nullptr && baseline != profile) {
        analysis.profiles.back().compared = true;
        analysis.profiles.back().changes = NamesMayDiffer(comparison.cells.front(), cell)
                                               ? ChangedStableCallers(*baseline, *profile)
                                               : ChangedFunctions(*baseline, *profile);
        if (analysis.profiles.back().changes.empty())
          unchanged.push_back(cell.arm + " in " + comparison.Name());
      }
      stripped.insert(profile->stripped_libraries.begin(), profile->stripped_libraries.end());
      least_rooted = std::min(least_rooted, profile->rooted_share.value_or(1));
    }
  }
  if (!unchanged.empty()) {
    analysis.notes.push_back("No function's cost changed beyond sampling noise for " +
                             ListOf(unchanged) + ".");
  }
  if (!stripped.empty()) {
    analysis.warnings.push_back(
        {"stripped-library",
         fmt::format("Profiles name only the exported functions of a stripped library: {}.",
                     ListOf({stripped.begin(), stripped.end()})),
         "Install its debug symbols (Debian's -dbgsym package), or build RocksDB with -g and add "
         "it with `rocksbench releases add NAME --from DIR`."});
  }
  if (least_rooted < kEnoughRooted) {
    analysis.warnings.push_back(
        {"broken-stacks",
         fmt::format(
             "In one profile only {:.0f}% of stacks reach their thread's root, so inclusive "
             "costs are too low.",
             least_rooted * 100),
         "Go by self costs, or build RocksDB with -g and frame pointers."});
  }
}

void EstimateResolution(const Comparison& comparison, std::vector<Resolution>& resolution) {
  const auto twin = std::ranges::find(comparison.cells, kTwinArm, &Cell::arm);
  if (twin == comparison.cells.end() || !twin->log_ratio.deviation) return;
  const double seconds_per_pair = 2 * comparison.seconds_per_trial / comparison.cells.size();
  if (seconds_per_pair <= 0) return;
  for (const double seconds : {10, 60, 300, 3600}) {
    Resolution& row = resolution.emplace_back(
        Resolution{comparison.step, comparison.condition, seconds,
                   static_cast<int64_t>(std::min(1e9, seconds / seconds_per_pair))});
    row.measured_trials = twin->pairs;
    if (row.trials < 2) continue;
    const double half_width = HalfWidth(*twin->log_ratio.deviation, row.trials);
    // A two-sided 80% interval leaves one run in ten below it.
    const double margin = HalfWidth(*twin->log_ratio.deviation, row.trials, 0.2);
    row.half_width = std::expm1(half_width);
    row.detectable = std::expm1(half_width + margin);
  }
}

std::vector<std::string> StepsWithoutResults(const Analysis& analysis) {
  std::set<std::string_view> measured;
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      if (!cell.measurements.empty()) measured.insert(comparison.step);
    }
  }
  std::vector<std::string> missing;
  std::ranges::copy_if(analysis.plan.steps, std::back_inserter(missing),
                       [&](const std::string& step) { return !measured.contains(step); });
  return missing;
}

std::string DoubtfulVerdicts(const Analysis& analysis) {
  std::vector<std::string> places;
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      const bool changed = cell.verdict == Verdict::kFaster || cell.verdict == Verdict::kSlower;
      if (changed && !IsBeyondChance(cell, analysis.intervals))
        places.push_back(cell.arm + " in " + comparison.Name());
    }
  }
  if (places.empty()) return "";
  return fmt::format(
      "Noise alone makes one comparison in 20 look like a change, and this report has {}. Among "
      "so many, the change of {} could be luck, so --fail-on does not count it. Run again to be "
      "sure.",
      analysis.intervals, ListOf(places));
}

}  // namespace

Analysis Analyse(const RunData& run) {
  Analysis analysis{
      .plan = run.manifest, .warnings = run.manifest.warnings, .comparisons = Compare(run)};
  std::ranges::copy(run.warnings, std::back_inserter(analysis.warnings));
  std::set<std::string> hosts;
  for (const Measurement& measurement : run.measurements) {
    analysis.seconds.total += measurement.wall_seconds;
    if (const auto& result = measurement.result) {
      analysis.seconds.measured +=
          result->seconds.value_or(0) - (result->steady ? result->steady->skipped_seconds : 0);
    }
    if (!measurement.host.empty()) hosts.insert(measurement.host);
  }
  for (const Overhead& overhead : run.overheads) analysis.seconds.total += overhead.wall_seconds;
  analysis.hosts.assign(hosts.begin(), hosts.end());

  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) analysis.intervals += cell.ratio_low ? 1 : 0;
    EstimateResolution(comparison, analysis.resolution);
  }
  analysis.expected_false_alarms = analysis.intervals * kErrorRate;
  analysis.differences = FindDifferences(analysis.comparisons);

  IdleOptions idle = FindIdleOptions(run.manifest, analysis.comparisons);
  std::ranges::move(CheckResults(run.manifest, analysis.comparisons),
                    std::back_inserter(analysis.warnings));
  std::ranges::move(idle.warnings, std::back_inserter(analysis.warnings));
  analysis.notes = std::move(idle.notes);
  if (const auto missing = StepsWithoutResults(analysis); !missing.empty()) {
    analysis.notes.push_back("There are no results yet for " + ListOf(missing) + ".");
  }
  // A bisection reports none of these verdicts, and shares out its own error.
  const bool bisects = run.conclusion && std::holds_alternative<Bisection>(run.conclusion->found);
  if (std::string note = DoubtfulVerdicts(analysis); !note.empty() && !bisects) {
    analysis.notes.push_back(std::move(note));
  }
  SummariseProfiles(analysis);
  return analysis;
}

}  // namespace rocksbench
