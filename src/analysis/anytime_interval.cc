#include "analysis/anytime_interval.h"

#include <cmath>

namespace rocksbench {

// The t statistic's likelihood ratio, mixed over a normal prior on the effect, is a martingale
// whatever the variance. The interval holds the means for which it is below 1 / error_rate.
double AnytimeHalfWidth(double deviation, int64_t samples, double error_rate) {
  constexpr double kPrior = 0.5;  // In samples. It suits effects of one or two deviations.
  const double weight = samples + kPrior;
  const double root = std::pow(error_rate * error_rate * kPrior / weight, 1.0 / samples);
  if (samples < 2 || root * weight <= kPrior) return HUGE_VAL;
  const double variance = deviation * deviation * (samples - 1) / samples;
  return std::sqrt(variance * (1 - root) * weight / (root * weight - kPrior));
}

}  // namespace rocksbench
