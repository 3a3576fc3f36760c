#include "policy/tally.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/compare.h"
#include "plan/estimates.h"

namespace rocksbench {
namespace {

// A width that happens to be small early would end the trials on an interval that is too narrow.
// So it takes several trials, and must then hold for several running.
constexpr int64_t kTrialsBeforeStopping = 10;
constexpr size_t kConfirmations = 6;
constexpr int kFailuresBeforeGivingUp = 2;

// The shards' trials are pooled, so each needs less.
double OwnPrecision(const Plan& plan) {
  return plan.effort.precision * std::sqrt(plan.manifest.shards);
}

bool WantsMore(const Tally& tally, const Plan& plan) {
  if (tally.abandoned() || tally.trials() >= plan.OwnTrials()) return false;
  return plan.effort.trials || !tally.IsNarrow(OwnPrecision(plan));
}

// The trials that a case gets whatever the budget.
int64_t GrantedTrials(const Plan& plan) {
  if (plan.effort.budget_is_strict) return 1;
  return plan.effort.trials ? kMostTrials : kFewestTrials;
}

}  // namespace

Tally::Tally(const Manifest& manifest, double estimated_seconds)
    : manifest_(manifest),
      estimated_seconds_(estimated_seconds),
      failures_(manifest.arms.size()),
      order_(manifest.arms.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

void Tally::Resume(const std::vector<Measurement>& earlier) {
  std::map<int64_t, std::vector<Measurement>> by_trial;
  for (const Measurement& measurement : earlier) {
    if (measurement.result) by_trial[measurement.trial].push_back(measurement);
  }
  for (const auto& [number, measurements] : by_trial) {
    if (measurements.size() == manifest_.arms.size()) AddTrial(number, measurements);
  }
}

void Tally::AddTrial(int64_t number, const std::vector<Measurement>& measurements) {
  numbers_.insert(number);
  for (const Measurement& measurement : measurements) {
    int& failures = failures_[std::ranges::find(manifest_.arms, measurement.arm, &Arm::name) -
                              manifest_.arms.begin()];
    failures = measurement.error ? failures + 1 : 0;
    seconds_ += measurement.wall_seconds;
    measurements_.push_back(measurement);
  }
  // Past this many trials one more hardly moves the width, so it is worked out less often.
  constexpr int64_t kManyTrials = 200;
  if (trials() % (trials() / kManyTrials + 1) != 0) return;
  half_widths_.push_back(WidestHalfWidth(manifest_, measurements_));
  if (half_widths_.size() > kConfirmations) half_widths_.erase(half_widths_.begin());
}

int64_t Tally::NextNumber() const {
  int64_t number = manifest_.shard - 1;
  for (auto done = numbers_.begin(); done != numbers_.end() && *done == number; ++done)
    number += manifest_.shards;
  return number;
}

std::vector<size_t> Tally::NextOrder(std::mt19937_64& random) {
  if (orders_given_++ % order_.size() == 0) {
    std::ranges::shuffle(order_, random);
  } else {
    std::ranges::rotate(order_, order_.begin() + 1);
  }
  std::vector<size_t> order = order_;
  std::erase_if(order, [&](size_t arm) { return failures_[arm] >= kFailuresBeforeGivingUp; });
  return order;
}

bool Tally::abandoned() const { return std::ranges::min(failures_) >= kFailuresBeforeGivingUp; }

bool Tally::IsNarrow(double precision) const {
  // Without a width, as when the metric does not apply to the step, more trials would not help.
  if (!half_width()) return trials() >= kFewestTrials;
  return trials() >= kTrialsBeforeStopping && std::ranges::all_of(half_widths_, [&](Real width) {
           return width && *width <= precision;
         });
}

std::optional<size_t> NextCase(const std::vector<Tally>& tallies, const Plan& plan,
                               double seconds_spent) {
  // First in rounds, so that each step finds the state that the one before it left. Then wherever
  // a second narrows an interval most.
  const auto urgency = [&](const Tally& tally) {
    if (plan.effort.trials || tally.trials() < kFewestTrials)
      return std::pair(1, -static_cast<double>(tally.trials()));
    return std::pair(0,
                     tally.half_width().value_or(0) / tally.trials() / tally.seconds_per_trial());
  };
  std::optional<size_t> next;
  for (size_t i = 0; i < tallies.size(); ++i) {
    const Tally& tally = tallies[i];
    const bool affordable = seconds_spent + tally.seconds_per_trial() <= plan.effort.budget_seconds;
    if (!WantsMore(tally, plan) || !(affordable || tally.trials() < GrantedTrials(plan))) continue;
    if (!next || urgency(tally) > urgency(tallies[*next])) next = i;
  }
  return next;
}

double SecondsLeft(const std::vector<Tally>& tallies, const Plan& plan, double seconds_spent) {
  double granted = 0, wanted = 0;
  for (const Tally& tally : tallies) {
    if (!WantsMore(tally, plan)) continue;
    double trials = plan.OwnTrials();
    if (!plan.effort.trials && tally.half_width() && OwnPrecision(plan) > 0) {
      const double by_width =
          tally.trials() * std::pow(*tally.half_width() / OwnPrecision(plan), 2);
      trials = std::min(trials,
                        std::max<double>({by_width, kTrialsBeforeStopping, tally.trials() + 1.0}));
    }
    wanted += (trials - tally.trials()) * tally.seconds_per_trial();
    granted += std::max(0.0, std::min<double>(trials, GrantedTrials(plan)) - tally.trials()) *
               tally.seconds_per_trial();
  }
  return std::max(granted, std::min(wanted, plan.effort.budget_seconds - seconds_spent));
}

}  // namespace rocksbench
