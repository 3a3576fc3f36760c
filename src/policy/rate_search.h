#pragma once

#include <functional>
#include <random>

#include "analysis/limits.h"
#include "policy/policy.h"
#include "policy/rate_belief.h"

namespace rocksbench {

// Finds each arm's capacity: one trial at full speed, then each at the rate that it believes in.
// The arms take trials in turn, so that the machine's drift reaches all of them.
class RateSearch : public Policy {
 public:
  // The cases of the same study at an offered rate, in the same order.
  using CasesAt = std::function<std::vector<Case>(double rate)>;
  using Keep = std::function<void(const Capacity&)>;

  // `plan` runs at full speed. `earlier` is what a resumed run had found, or is empty.
  RateSearch(const Plan& plan, std::vector<Limit> limits, Capacity earlier, CasesAt cases_at,
             Keep keep);

  std::optional<TrialRequest> Next(double seconds_spent) override;
  void Add(const TrialRequest& trial, std::span<const Measurement> measurements) override;
  Outlook Look(double seconds_spent) const override;

  const Capacity& found() const { return found_; }

 private:
  size_t arms() const { return plan_.manifest.arms.size(); }
  bool WantsMore(const ArmCapacity& search) const;
  void Conclude(size_t index);

  const Plan& plan_;
  std::vector<Limit> limits_;
  Capacity found_;
  CasesAt cases_at_;
  Keep keep_;
  size_t current_ = 0;
  double rate_ = 0;  // Of the trial under way; 0 at full speed.
  Case subject_;
  double last_seconds_ = 0;
};

// The limits that a trial at an offered rate broke, with "rate" and "debt".
std::vector<std::string> BrokenLimits(const Result& result, std::span<const Limit> limits);

}  // namespace rocksbench
