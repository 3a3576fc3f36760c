#pragma once

#include <vector>

#include "base/enums.h"
#include "base/fields.h"

namespace rocksbench {

// Flags, with the metric under them over the baseline's in fresh trials. Over several steps it is
// the geometric mean.
struct Recommendation {
  TextMap flags;
  double ratio = 1;
  Real ratio_low, ratio_high;
  ROCKSBENCH_FIELDS(flags, ratio, ratio_low, ratio_high)
};

struct TunedOption {
  std::string flag;
  std::string option;  // As in Context::options.
  std::string old_value, new_value;
  Real share;  // Of the gain, by the search's estimate. Empty where it only balances the memory.
  bool rewrites = false;  // Existing files follow it only once they are rewritten.
  ROCKSBENCH_FIELDS(flag, option, old_value, new_value, share, rewrites)
};

// A bound, and where the finalist stood in one step.
struct CheckedLimit {
  std::string limit, step;
  std::string value;  // With its unit. Empty where the step has no such figure.
  bool holds = true;
  ROCKSBENCH_FIELDS(limit, step, value, holds)
};

// One set of changes that was measured.
struct TriedCandidate {
  std::string name;
  int64_t trials = 0;   // Screening left out.
  double estimate = 1;  // The search's own ratio, which flatters the best.
  std::string remark;   // Why it dropped out, or could not win.
  ROCKSBENCH_FIELDS(name, trials, estimate, remark)
};

struct BestSoFar {
  double seconds = 0;
  double estimate = 1;
  ROCKSBENCH_FIELDS(seconds, estimate)
};

enum class TuningOutcome {
  kUnconfirmed,  // The run stopped before its finalist had been confirmed.
  kNothingBetter,
  kNotSurelyBetter,
  kBreaksLimit,
  kFailed,  // `reason` says why.
  kRecommended,
};
inline constexpr auto WordsOf(TuningOutcome) {
  return std::array<std::string_view, 6>{"unconfirmed",  "nothing better", "not surely better",
                                         "breaks limit", "failed",         "recommended"};
}

// What tune found.
struct Tuning {
  static constexpr std::string_view kType = "tuning";
  bool finished = false;
  TuningOutcome outcome = TuningOutcome::kUnconfirmed;
  std::string reason;
  // The finalist: the best of the search, less the changes that did not earn their place.
  std::string arm;
  std::vector<TunedOption> changes;
  std::vector<std::string> code;  // For the changes that an OPTIONS file cannot hold.
  std::optional<Recommendation> confirmation;
  int64_t confirming_trials = 0;
  std::vector<CheckedLimit> limits;
  int64_t memory_bytes = 0;  // What memtables and caches may take.
  std::vector<std::string> searched;
  std::vector<std::string> left_out;       // Each with its reason.
  std::vector<TriedCandidate> candidates;  // The best first.
  std::vector<BestSoFar> progress;
  ROCKSBENCH_FIELDS(finished, outcome, reason, arm, changes, code, confirmation, confirming_trials,
                    limits, memory_bytes, searched, left_out, candidates, progress)
};

inline constexpr std::string_view kTunedOptionsFile = "OPTIONS.tuned";

}  // namespace rocksbench
