#pragma once

#include "analysis/compare.h"
#include "analysis/differences.h"
#include "analysis/gate.h"
#include "analysis/profiles.h"

namespace rocksbench {

struct RunSeconds {
  double total = 0;     // Trials and overheads, summed over shards.
  double measured = 0;  // Inside timed steps.
  ROCKSBENCH_FIELDS(total, measured)
};

// One arm's profile against the baseline's.
struct ProfileSummary {
  std::string step, condition, arm, event;
  std::map<std::string, double> ns_per_op_by_role;
  Real instructions_per_op, cycles_per_op, rooted_share;
  bool compared = false;  // False for the baseline, and where the baseline has no profile.
  std::vector<FunctionChange> changes;
  ROCKSBENCH_FIELDS(step, condition, arm, event, ns_per_op_by_role, instructions_per_op,
                    cycles_per_op, rooted_share, compared, changes)
};

// What a comparison of two arms can tell in a given time, by the spread between identical arms.
struct Resolution {
  std::string step, condition;
  double seconds = 0;
  int64_t trials = 0;
  Real half_width;              // As a fraction; empty when the time holds fewer than two trials.
  Real detectable;              // The change whose interval excludes 1 in about nine runs of ten.
  int64_t measured_trials = 0;  // Those that the projection rests on.
  ROCKSBENCH_FIELDS(step, condition, seconds, trials, half_width, detectable, measured_trials)
};

// The arm of `rocksbench calibrate` that is identical to the baseline.
inline constexpr std::string_view kTwinArm = "twin";

// All that is concluded from a run. It points into the RunData that it was made from.
struct Analysis {
  Manifest plan;
  RunSeconds seconds;
  std::vector<std::string> hosts;
  int64_t intervals = 0;  // Ratios that have one.
  double expected_false_alarms = 0;
  std::vector<Warning> warnings;
  std::vector<std::string> notes;  // Worth knowing, with nothing to mend.
  std::vector<Difference> differences;
  std::vector<ProfileSummary> profiles;
  std::vector<Resolution> resolution;
  ROCKSBENCH_FIELDS(plan, seconds, hosts, intervals, expected_false_alarms, warnings, notes,
                    differences, profiles, resolution)

  std::vector<Comparison> comparisons;
};

Analysis Analyse(const RunData& run);

}  // namespace rocksbench
