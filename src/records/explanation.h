#pragma once

#include <vector>

#include "base/fields.h"

namespace rocksbench {

// An option, or a fact of the build, that is not the same in the two releases.
struct ReleaseChange {
  std::string name;  // As in Context::options.
  std::string before, after;
  TextMap flags;  // Those that give the second release the first one's value.
  ROCKSBENCH_FIELDS(name, before, after, flags)
};

enum class GapPart {
  kWhole,
  kOptions,  // One option, or several that the search did not get to tell apart.
  kOtherOptions,
  kCodeOrBuild,
};
inline constexpr auto WordsOf(GapPart) {
  return std::array<std::string_view, 4>{"whole", "options", "other options", "code or build"};
}

// What one part does to the metric, as the second release over the first. The ratios of a step's
// parts multiply to that of its whole.
struct GapShare {
  std::string step;
  GapPart part = GapPart::kWhole;
  std::vector<std::string> options;
  int64_t trials = 0;
  Real ratio, ratio_low, ratio_high;
  std::string verdict;
  bool steady = true;  // False where a trial sought a steady state and missed it.
  ROCKSBENCH_FIELDS(step, part, options, trials, ratio, ratio_low, ratio_high, verdict, steady)
};

// How far the search of one case has come, so that a resumed run goes on from there.
struct OptionSearch {
  std::vector<std::string> causes;     // In the order in which they were found.
  std::vector<std::string> suspects;   // The next cause is among these,
  std::vector<std::string> alongside;  // when these are also set back.
  int64_t probes = 0;                  // Those that have ended.
  int64_t steps_done = 0;
  std::optional<std::string> stopped;  // Why it did not finish.
  ROCKSBENCH_FIELDS(causes, suspects, alongside, probes, steps_done, stopped)
};

// One step under one condition, or the steps of a pasted command.
struct ExplainedCase {
  std::vector<std::string> steps;
  std::string condition;
  std::vector<ReleaseChange> changes;    // The options that the search may set back.
  std::vector<ReleaseChange> unmatched;  // Those that it cannot, which stay in the remainder.
  std::vector<std::string> one_sided;    // Options that only one of the releases has.
  OptionSearch search;
  std::vector<GapShare> shares;  // From trials that the search did not see.
  ROCKSBENCH_FIELDS(steps, condition, changes, unmatched, one_sided, search, shares)
};

// What --explain found: the defaults behind a difference between releases.
struct Explanation {
  static constexpr std::string_view kType = "explanation";
  bool finished = false;
  std::string baseline, arm;  // The two releases' arms.
  std::string metric;
  std::vector<ReleaseChange> build_changes;
  std::vector<ExplainedCase> cases;
  ROCKSBENCH_FIELDS(finished, baseline, arm, metric, build_changes, cases)
};

}  // namespace rocksbench
