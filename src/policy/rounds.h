#pragma once

#include "policy/case_history.h"
#include "policy/policy.h"

namespace rocksbench {

// Gives each case of a plan one trial in each round, until it has the trials that were asked for,
// its intervals are narrow enough, or the budget ends. Sending trials to the widest interval
// instead would leave a case whose first few agree by chance with an interval that is too narrow.
class Rounds : public Policy {
 public:
  // `earlier` is what a resumed run had measured.
  Rounds(const Plan& plan, std::span<const Measurement> earlier, uint64_t seed);

  std::optional<TrialRequest> Next(double seconds_spent) override;
  void Add(const TrialRequest& trial, std::span<const Measurement> measurements) override;
  Outlook Look(double seconds_spent) const override;

 private:
  bool WantsMore(const CaseHistory& history) const;
  int64_t GrantedTrials(const CaseHistory& history) const;
  double SecondsPerTrial(const CaseHistory& history) const;
  void SetLimits(TrialRequest& trial, const CaseHistory& history, double seconds_spent) const;

  const Plan& plan_;
  double precision_;  // Shards' trials are pooled, so each needs less than the plan's.
  std::vector<CaseHistory> histories_;
  const CaseHistory* current_ = nullptr;
  std::mt19937_64 random_;
};

}  // namespace rocksbench
