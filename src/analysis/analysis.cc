#include "analysis/analysis.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/idle_options.h"
#include "analysis/warnings.h"
#include "analysis/wording.h"
#include "base/error.h"

namespace rocksbench {
namespace {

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
        analysis.profiles.back().changes = ChangedFunctions(*baseline, *profile);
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
  for (const Comparison& comparison : analysis.comparisons) measured.insert(comparison.step);
  std::vector<std::string> missing;
  std::ranges::copy_if(analysis.plan.steps, std::back_inserter(missing),
                       [&](const std::string& step) { return !measured.contains(step); });
  return missing;
}

}  // namespace

Analysis Analyse(const RunData& run) {
  constexpr int64_t kManyIntervals = 5;
  Analysis analysis{.plan = run.manifest, .warnings = run.warnings, .comparisons = Compare(run)};
  std::set<std::string> hosts;
  for (const Measurement& measurement : run.measurements) {
    analysis.seconds.total += measurement.wall_seconds;
    if (measurement.result) analysis.seconds.measured += measurement.result->seconds.value_or(0);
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
  if (analysis.intervals >= kManyIntervals) {
    analysis.notes.push_back(fmt::format(
        "Of {} intervals, about {:.1f} would exclude 1 by chance if nothing differed. Repeat the "
        "run before trusting a lone surprise.",
        analysis.intervals, analysis.expected_false_alarms));
  }
  SummariseProfiles(analysis);
  return analysis;
}

void FailOnSlower(const RunData& run) {
  std::vector<std::string> slower, unknown;
  bool judged = false;
  for (const Comparison& comparison : Compare(run)) {
    for (const Cell& cell : comparison.cells) {
      const std::string place = cell.arm + " in " + comparison.Name();
      if (cell.verdict == kSlower) slower.push_back(place);
      if (cell.trials == cell.invalid_trials) unknown.push_back(place);
      judged |= cell.ratio_low.has_value();
    }
  }
  if (!slower.empty()) throw ErrorWithStatus<3>("slower than the baseline: {}", ListOf(slower));
  if (!unknown.empty()) {
    throw RunError("--fail-on cannot tell, as there is no valid result for {}", ListOf(unknown));
  }
  if (!judged) {
    throw RunError("--fail-on cannot tell: it needs two arms that have {} in two trials or more",
                   run.manifest.metric);
  }
}

}  // namespace rocksbench
