#pragma once

#include <span>

#include "base/fields.h"

namespace rocksbench {

// The share of intervals that miss the truth.
inline constexpr double kErrorRate = 0.05;

// A mean with its Student's t interval. One sample has no spread, and none has no mean.
struct Estimate {
  int64_t samples = 0;
  Real mean;
  Real deviation;
  Real half_width;
};

Estimate EstimateMean(std::span<const double> samples);

// Of the interval from two or more samples with this standard deviation.
double HalfWidth(double deviation, int64_t samples, double error_rate = kErrorRate);

// The fewest samples whose interval is no wider than `half_width`; empty past a billion.
Count SamplesNeeded(double deviation, double half_width);

// How many standard deviations a normal variable passes, either way, with this probability.
double NormalLimit(double probability);

// The chance that groups with one true mean differ this much (one-way analysis of variance).
// Empty without two groups and some spread within them.
Real ChanceOfEqualMeans(std::span<const Estimate> groups);

}  // namespace rocksbench
