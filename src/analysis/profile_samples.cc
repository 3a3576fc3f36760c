#include "analysis/profile_samples.h"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "analysis/profiles.h"
#include "analysis/statistics.h"
#include "base/text.h"

namespace rocksbench {
namespace {

constexpr double kSpeedNoise = 0.05;     // Between two passes, beyond what all functions share.
constexpr double kMostSpeedShift = 1.3;  // More than this is not the machine's doing.
constexpr double kLeastShare = 0.005;    // Of the baseline's whole cost.

}  // namespace

bool HasSamples(const Profile& profile) {
  return profile.ops > 0 && profile.sample_ns > 0 && !profile.stacks.empty();
}

void AddSamples(const Profile& profile, size_t side, FunctionTable& functions,
                const FunctionSamples* root) {
  std::unordered_map<std::string, FunctionSamples*> by_symbol;
  for (auto& [name, function] : functions) function.last_stack = nullptr;
  for (const auto& [stack, samples] : profile.stacks) {
    const std::vector<std::string> frames = Split(stack, ';');
    FunctionSamples* caller = nullptr;
    for (size_t i = 1; i < frames.size(); ++i) {
      FunctionSamples*& function = by_symbol[frames[i]];
      if (function == nullptr) function = &functions[ShortFunctionName(frames[i])];
      if (root != nullptr && caller == nullptr && function != root) continue;
      if (std::exchange(function->last_stack, &stack) != &stack) {
        function->inclusive[side] += samples;
        if (caller != nullptr) caller->callees[function][side] += samples;
      }
      caller = function;
    }
    if (caller != nullptr) caller->self[side] += samples;
  }
}

NoiseModel::NoiseModel(const Profile& baseline, const Profile& arm, const FunctionTable& functions)
    : weights_{baseline.sample_ns / baseline.ops, arm.sample_ns / arm.ops},
      limit_(NormalLimit(kErrorRate / (2 * std::max<size_t>(1, functions.size())))) {
  // What most functions share is the machine's speed, as far as a profile can tell.
  std::vector<double> ratios;
  for (const auto& [name, function] : functions) {
    least_ns_ += kLeastShare * Cost(function.self, 0);
    if (std::min(function.self[0], function.self[1]) >= 20) {
      ratios.push_back(Cost(function.self, 1) / Cost(function.self, 0));
    }
  }
  if (ratios.size() < 5) return;
  const double shared =
      std::clamp(boost::math::statistics::median(ratios), 1 / kMostSpeedShift, kMostSpeedShift);
  speeds_ = {std::min(1.0, shared), std::max(1.0, shared)};
}

bool NoiseModel::Changed(const SamplePair& samples) const {
  const double before = Cost(samples, 0), after = Cost(samples, 1);
  const double expected = std::clamp(after, before * speeds_[0] * (1 - kSpeedNoise),
                                     before * speeds_[1] * (1 + kSpeedNoise));
  // Counts are Poisson. With no change, both sides' samples estimate one cost.
  const double pooled = (samples[0] + samples[1]) / (1 / weights_[0] + 1 / weights_[1]);
  const double noise = limit_ * std::sqrt(pooled * (weights_[0] + weights_[1]));
  return std::abs(after - expected) > noise && std::abs(after - before) > least_ns_;
}

}  // namespace rocksbench
