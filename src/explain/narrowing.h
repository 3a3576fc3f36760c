#pragma once

#include <deque>
#include <functional>

#include "explain/ladder.h"
#include "policy/case_history.h"
#include "policy/policy.h"

namespace rocksbench {

struct NarrowingRules {
  std::string metric = "ops_per_sec";
  double threshold = 0.02;
  double deadline = 0;  // In the seconds that a policy is told.
  bool strict = false;  // Otherwise it goes on past the deadline, with few trials for each probe.
  double seconds_after = 0;  // What the run will take after the deadline.
  Real ageing_seconds;
};

// Finds the options that make two releases differ. As long as those not yet named matter together,
// it halves them down to one. Each question is a probe: a ladder that runs until it has an answer.
// It only chooses; what it has seen is biased by that, so the shares need fresh trials.
class Narrowing : public Policy {
 public:
  // Gives a case with a task for each rung, and throws InputError if there can be none.
  using CaseMaker = std::function<Case(const Ladder&)>;

  // It goes on from `subject.search`, keeps that up to date, and calls `advanced` when it has
  // changed. `earlier` is what a resumed search had measured.
  Narrowing(ExplainedCase& subject, NarrowingRules rules, CaseMaker make,
            std::function<void()> advanced, std::span<const Measurement> earlier, uint64_t seed);

  std::optional<TrialRequest> Next(double seconds_spent) override;
  void Add(const TrialRequest& trial, std::span<const Measurement> measurements) override;
  Outlook Look(double seconds_spent) const override;

 private:
  struct Probe {
    const Case& subject;
    CaseHistory history;
    double seconds_allowed;
    std::vector<Measurement> trials;
  };

  bool SkipFinishedSteps();
  Ladder NextLadder() const;
  void Begin(double seconds_spent);
  Estimate Effect(size_t rung) const;
  bool Matters(const Estimate& effect, double error_rate) const;
  bool Decide();
  void Stop(std::string reason);

  ExplainedCase& subject_;
  OptionSearch& search_;
  NarrowingRules rules_;
  CaseMaker make_;
  std::function<void()> advanced_;
  std::span<const Measurement> earlier_;
  std::mt19937_64 random_;
  std::deque<Case> cases_;  // The Lab knows them by address.
  std::optional<Probe> probe_;
};

}  // namespace rocksbench
