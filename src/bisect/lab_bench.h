#pragma once

#include <deque>

#include "bisect/build_store.h"
#include "policy/case_history.h"
#include "policy/commit_search.h"
#include "profile/profiler.h"

namespace rocksbench {

// Plans one case, with an arm for each of these releases.
using ReleasePlanner = std::function<Plan(const std::vector<std::string>& releases)>;

// Builds a search's commits and runs its trials, each stage under a condition of its own. What a
// resumed run has stored is given back first.
class LabBench : public CommitBench {
 public:
  struct Parts {
    const CommitLine& line;
    BuildStore& store;
    DriverCatalog& catalog;
    ReleasePlanner planner;
    Lab& lab;
    ResultFolder& folder;
    LabObserver& observer;
  };
  LabBench(Parts parts, std::string step);

  // The resumed search's record, or a blank one.
  const Bisection& earlier() const { return earlier_; }

  CommitBuild Build(size_t position) override;
  CommitTrial Try(const std::string& stage, std::span<const size_t> positions) override;
  void Record(const Bisection& found) override;

  // Profiles a culprit against its parent, and sets its functions. Returns how many profiles
  // failed.
  int64_t Profile(Culprit& culprit, const ProfileOptions& options);

 private:
  struct StageRun {
    Plan plan;
    std::optional<CaseHistory> history;
    std::deque<std::vector<Measurement>> stored;  // Whole attempts that are yet to be given back.
    int64_t next_number = 0;
  };

  Plan PlanStage(const std::string& stage, const std::vector<std::string>& releases) const;
  StageRun& Open(const std::string& stage, std::span<const size_t> positions);
  CommitTrial Read(const Plan& plan, std::span<const Measurement> measurements) const;

  Parts parts_;
  std::string step_;
  Bisection earlier_;
  bool replaying_;  // The stored record knows more than the search has relearnt.
  // The Lab knows a case by its address, so none is ever dropped.
  std::map<std::string, StageRun> stages_;
  std::deque<Plan> profiled_;
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace rocksbench
