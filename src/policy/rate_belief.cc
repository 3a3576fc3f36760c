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

struct Outcomes {
  double log_rate = 0;
  int held = 0, broke = 0;
};

std::vector<Outcomes> OutcomesByRate(std::span<const RateTrial> trials) {
  std::map<double, Outcomes> by_rate;
  for (const RateTrial& trial : trials) {
    Outcomes& outcomes =
        by_rate.try_emplace(trial.rate, Outcomes{std::log(trial.rate)}).first->second;
    ++(trial.broken.empty() ? outcomes.held : outcomes.broke);
  }
  std::vector<Outcomes> all;
  all.reserve(by_rate.size());
  for (const auto& [rate, outcomes] : by_rate) all.push_back(outcomes);
  return all;
}

double LikelihoodAt(double log_capacity, const std::vector<Outcomes>& all, double log_scale) {
  constexpr double kChanceAtCapacity = 0.75, kFlukes = 0.002;
  double sum = 0;
  for (const double lapses : {0.01, 0.08}) {
    const double offset = std::log(kChanceAtCapacity / (1 - lapses - kChanceAtCapacity));
    for (const double spread : {0.015, 0.03, 0.06, 0.12, 0.24}) {
      double log_chance = log_scale;
      for (const auto& [log_rate, held, broke] : all) {
        const double odds_against = std::exp((log_rate - log_capacity) / spread - offset);
        const double holds = kFlukes + (1 - lapses - kFlukes) / (1 + odds_against);
        log_chance += held * std::log(holds) + broke * std::log(1 - holds);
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
      trials_(trials.size()),
      first_log_(std::log(kLowestBelieved * full_speed)),
      weights_(std::lround(std::log(kHighestRate / kLowestBelieved) / kLogStep)) {
  // About what a trial takes from the logarithm, so that a thousand do not underflow.
  const double log_scale = 0.3 * trials.size();
  const std::vector<Outcomes> outcomes = OutcomesByRate(trials);
  for (size_t i = 0; i < weights_.size(); ++i) {
    const double log_rate = first_log_ + kLogStep * i;
    // The nearer to the full speed, on either side, the likelier.
    const double share = std::exp(log_rate) / full_speed;
    const double prior = share < 1 ? std::sqrt(share) : std::pow(share, -4);
    weights_[i] = prior * LikelihoodAt(log_rate, outcomes, log_scale);
  }
  const double total = std::reduce(weights_.begin(), weights_.end());
  for (double& weight : weights_) weight /= total;
}

double RateBelief::NextRate() const {
  constexpr double kRatesPerDecade = 40;
  constexpr size_t kTrialsToCloseIn = 6;
  // Trials at one rate cannot tell how steep the curve is, so the bounds are tried too.
  const RateEstimate estimate = Estimate();
  const double wanted = trials_ < kTrialsToCloseIn || trials_ % 3 == 0 ? estimate.rate
                        : trials_ % 3 == 1
                            ? std::min(estimate.rate * 1.3, estimate.rate_high * 1.03)
                            : std::max(estimate.rate / 1.3, estimate.rate_low);
  const double aim = std::max(wanted, kLowestTried * full_speed_);
  const double rate = std::pow(10, std::round(std::log10(aim) * kRatesPerDecade) / kRatesPerDecade);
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
