#pragma once

#include <span>

#include "records/capacity.h"

namespace rocksbench {

// What is known of the rate at which three trials in four hold their limits. A long run pools good
// stretches with bad ones, which weigh more, so an even chance would promise too much.
//
// The chance falls along a logistic curve in the logarithm of the rate. This is the posterior
// over the curve's place, its steepness, and the share of trials that fail at any rate.
class RateBelief {
 public:
  RateBelief(double full_speed, std::span<const RateTrial> trials);

  // The estimate and its bounds in turn, rounded to one of 40 rates in each decade.
  double NextRate() const;
  RateEstimate Estimate() const;
  bool NoneHolds() const;
  // The median and 95% interval of this rate over the other's.
  std::array<double, 3> RatioTo(const RateBelief& other) const;

 private:
  double full_speed_;
  size_t trials_;
  double first_log_;
  std::vector<double> weights_;  // At even steps from `first_log_`. They sum to 1.
};

}  // namespace rocksbench
