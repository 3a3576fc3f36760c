#pragma once

#include <functional>

#include "policy/rounds.h"
#include "records/explanation.h"

namespace rocksbench {

// The fresh trials: plain rounds over each case's LadderOfCauses, which keep the shares up to date.
class Apportioning : public Policy {
 public:
  // The plan has a case for each of the explanation's. It calls `advanced` after each trial.
  Apportioning(Explanation& explanation, const Plan& plan, std::function<void()> advanced,
               std::span<const Measurement> earlier, uint64_t seed);

  std::optional<TrialRequest> Next(double seconds_spent) override {
    return rounds_.Next(seconds_spent);
  }
  void Add(const TrialRequest& trial, std::span<const Measurement> measurements) override;
  Outlook Look(double seconds_spent) const override { return rounds_.Look(seconds_spent); }

 private:
  void Apportion(size_t index);

  Explanation& explanation_;
  const Plan& plan_;
  std::function<void()> advanced_;
  std::vector<Measurement> trials_;
  Rounds rounds_;
};

}  // namespace rocksbench
