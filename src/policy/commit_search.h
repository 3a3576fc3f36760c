#pragma once

#include <span>

#include "policy/commit_line.h"
#include "records/bisection.h"
#include "study/study.h"

namespace rocksbench {

struct CommitBuild {
  std::string library;  // Equal for builds that run the same code.
  std::optional<std::string> failure;
};

// One trial of several builds.
struct CommitTrial {
  std::vector<Real> values;  // The metric for each; empty where it failed.
  std::string error;         // Of the first that failed.
  double seconds = 0;
};

// Builds and measures for a search. Commits are known by their positions in the line.
class CommitBench {
 public:
  virtual ~CommitBench() = default;
  virtual CommitBuild Build(size_t position) = 0;
  // The next trial of a stage, whose name no other stage of the search has.
  virtual CommitTrial Try(const std::string& stage, std::span<const size_t> positions) = 0;
  // Gets the answer so far whenever it changes.
  virtual void Record(const Bisection& found) = 0;
};

inline constexpr const char* kEndsStage = "at the ends";
// The name of the stage that confirms this commit.
std::string ConfirmingStage(const std::string& commit);

// Finds each commit that moves the metric by about `threshold` or more, and adds what it learns to
// `start`. Its choices follow from the bench's answers alone, so a bench resumes a search by giving
// the same answers again. A strict budget is for the trials of all stages together. Throws RunError
// when an end does not build, or when a build that it cannot do without keeps failing.
Bisection SearchCommits(const CommitLine& line, const Effort& effort, double threshold,
                        Bisection start, CommitBench& bench);

}  // namespace rocksbench
