#include "explain/apportioning.h"

#include <algorithm>

#include "explain/ladder.h"

namespace rocksbench {
namespace {

// A resumed search may have found more, and so changed the ladders.
std::vector<Measurement> TrialsOfPlan(const Plan& plan, std::span<const Measurement> earlier) {
  std::vector<Measurement> trials;
  for (const Case& subject : plan.cases)
    std::ranges::move(TrialsOf(subject, earlier), std::back_inserter(trials));
  return trials;
}

}  // namespace

Apportioning::Apportioning(Explanation& explanation, const Plan& plan,
                           std::function<void()> advanced, std::span<const Measurement> earlier,
                           uint64_t seed)
    : explanation_(explanation),
      plan_(plan),
      advanced_(std::move(advanced)),
      trials_(TrialsOfPlan(plan, earlier)),
      rounds_(plan, trials_, seed) {
  for (size_t index = 0; index < plan.cases.size(); ++index) Apportion(index);
}

void Apportioning::Apportion(size_t index) {
  ExplainedCase& subject = explanation_.cases.at(index);
  subject.shares = SharesOf(subject, plan_.cases[index], plan_.manifest, trials_);
}

void Apportioning::Add(const TrialRequest& trial, std::span<const Measurement> measurements) {
  rounds_.Add(trial, measurements);
  trials_.insert(trials_.end(), measurements.begin(), measurements.end());
  Apportion(trial.subject - plan_.cases.data());
  advanced_();
}

}  // namespace rocksbench
