#pragma once

#include <vector>

#include "base/fields.h"

// Commits are named by their full hashes. A ratio is of the run's metric.
namespace rocksbench {

// A change in a function's CPU time for each operation.
struct FunctionShift {
  std::string function;
  Real self_ns, inclusive_ns;  // Empty within sampling noise.
  ROCKSBENCH_FIELDS(function, self_ns, inclusive_ns)
};

// A commit against its parent, in trials that played no part in finding it.
struct Culprit {
  std::string commit, subject;
  double ratio = 1, ratio_low = 1, ratio_high = 1;
  int64_t trials = 0;
  // The build that stood for its parent. Nothing between the two can change the library.
  std::string against;
  // The nearest other build after it over the nearest before its parent, which were linked
  // differently. Empty where there are none.
  Real neighbours_ratio;
  bool only_in_good = false;  // It lies on the good end's side branch, so the bad end lacks it.
  std::optional<std::vector<FunctionShift>> functions;  // Empty without a profile.
  ROCKSBENCH_FIELDS(commit, subject, ratio, ratio_low, ratio_high, trials, against,
                    neighbours_ratio, only_in_good, functions)
};

enum class Obstacle { kUnbuildable, kSpread, kUnconfirmed, kUnsearched };
inline constexpr auto WordsOf(Obstacle) {
  return std::array<std::string_view, 4>{"unbuildable", "spread", "unconfirmed", "unsearched"};
}

// A stretch that seemed to differ, and that was not put down to one commit.
struct SuspectRange {
  std::string from, to;
  std::vector<std::string> commits;  // Those that could be the cause.
  Obstacle obstacle = Obstacle::kUnsearched;
  double ratio = 1;  // Of `to` over `from`.
  Real ratio_low, ratio_high;
  ROCKSBENCH_FIELDS(from, to, commits, obstacle, ratio, ratio_low, ratio_high)
};

// A commit that the search asked to have built.
struct ProbedCommit {
  std::string commit, subject;
  int64_t position = 0;               // Among the candidates; the good end's is 0.
  Real ratio, ratio_low, ratio_high;  // Over the good end, by way of its neighbours.
  int64_t trials = 0;
  std::optional<std::string> same_as;  // A commit that gave the same library.
  std::optional<std::string> failure;  // Why it did not build or run.
  ROCKSBENCH_FIELDS(commit, subject, position, ratio, ratio_low, ratio_high, trials, same_as,
                    failure)
};

enum class EndsVerdict { kUnresolved, kSame, kDifferent };
inline constexpr auto WordsOf(EndsVerdict) {
  return std::array<std::string_view, 3>{"unresolved", "same", "different"};
}

// What bisect found.
struct Bisection {
  static constexpr std::string_view kType = "bisection";
  bool finished = false;
  std::string good, bad;  // As the user named them.
  std::string step;
  int64_t commits = 0;     // Between the ends.
  int64_t candidates = 0;  // Those that could change the library.
  int64_t builds = 0;      // The build commands that ran to their end.
  // Builds that earlier searches had left. They steer this one, so a resumed one needs them.
  std::vector<std::string> kept;
  EndsVerdict ends = EndsVerdict::kUnresolved;
  std::vector<ProbedCommit> probes;  // By position, so the last is the bad end.
  std::vector<Culprit> culprits;
  std::vector<SuspectRange> ranges;
  ROCKSBENCH_FIELDS(finished, good, bad, step, commits, candidates, builds, kept, ends, probes,
                    culprits, ranges)
};

// Also the name of the commit's arm.
inline std::string ShortHash(const std::string& commit) { return commit.substr(0, 12); }

}  // namespace rocksbench
