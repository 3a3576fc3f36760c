#include "policy/rate_belief.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/statistics.h"

namespace rocksbench {
namespace {

constexpr double kLogStep = 0.01;
// As shares of the full speed, which one noisy trial measured.
constexpr double kLowestBelieved = 0.005, kLowestTried = 0.02, kHighestRate = 2;

double ChanceToHold(double log_excess, double spread, double lapses) {
  constexpr double kChanceAtCapacity = 0.75, kFlukes = 0.002;
  const double offset = std::log(kChanceAtCapacity / (1 - lapses - kChanceAtCapacity));
  return kFlukes + (1 - lapses - kFlukes) / (1 + std::exp(log_excess / spread - offset));
}

double LikelihoodAt(double log_rate, std::span<const RateTrial> trials, double log_scale) {
  double sum = 0;
  for (const double spread : {0.015, 0.03, 0.06, 0.12, 0.24}) {
    for (const double lapses : {0.01, 0.08}) {
      double log_chance = log_scale;
      for (const RateTrial& trial : trials) {
        const double holds = ChanceToHold(std::log(trial.rate) - log_rate, spread, lapses);
        log_chance += std::log(trial.broken.empty() ? holds : 1 - holds);
      }
      sum += std::exp(log_chance);
    }
  }
  return sum;
}

std::array<double, 3> MedianAndBounds(std::span<const double> weights, double first_log) {
  std::vector<double> below(weights.size());
  std::partial_sum(weights.begin(), weights.end(), below.begin());
  const auto at = [&](double share) {
    return std::exp(first_log +
                    kLogStep * (std::ranges::lower_bound(below, share) - below.begin()));
  };
  return {at(0.5), at(kErrorRate / 2), at(1 - kErrorRate / 2)};
}

}  // namespace

RateBelief::RateBelief(double full_speed, std::span<const RateTrial> trials)
    : full_speed_(full_speed),
      first_log_(std::log(kLowestBelieved * full_speed)),
      weights_(std::lround(std::log(kHighestRate / kLowestBelieved) / kLogStep)) {
  // About what a trial takes from the logarithm, so that a thousand do not underflow.
  const double log_scale = 0.3 * trials.size();
  for (size_t i = 0; i < weights_.size(); ++i) {
    const double log_rate = first_log_ + kLogStep * i;
    // The nearer to the full speed, on either side, the likelier.
    const double share = std::exp(log_rate) / full_speed;
    const double prior = share < 1 ? std::sqrt(share) : std::pow(share, -4);
    weights_[i] = prior * LikelihoodAt(log_rate, trials, log_scale);
  }
  const double total = std::reduce(weights_.begin(), weights_.end());
  for (double& weight : weights_) weight /= total;
}

double RateBelief::NextRate() const {
  constexpr double kRatesPerDecade = 40;
  const double middle = std::max(Estimate().rate, kLowestTried * full_speed_);
  const double rate =
      std::pow(10, std::round(std::log10(middle) * kRatesPerDecade) / kRatesPerDecade);
  const double third_digit = std::pow(10, std::max(0.0, std::floor(std::log10(rate)) - 2));
  return std::max(1.0, std::round(rate / third_digit) * third_digit);
}

RateEstimate RateBelief::Estimate() const {
  const auto [rate, low, high] = MedianAndBounds(weights_, first_log_);
  return {rate, low, high};
}

bool RateBelief::NoneHolds() const { return Estimate().rate_high < kLowestTried * full_speed_; }

std::array<double, 3> RateBelief::RatioTo(const RateBelief& other) const {
  const size_t last = other.weights_.size() - 1;
  std::vector<double> ratios(weights_.size() + last);
  for (size_t i = 0; i < weights_.size(); ++i) {
    for (size_t j = 0; j <= last; ++j) ratios[i + last - j] += weights_[i] * other.weights_[j];
  }
  return MedianAndBounds(ratios, first_log_ - other.first_log_ - kLogStep * last);
}

}  // namespace rocksbench
