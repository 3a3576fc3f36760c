#pragma once

#include <array>

#include "records/profile.h"

// Two profiles side by side, and what in them is noise.
namespace rocksbench {

using SamplePair = std::array<double, 2>;  // The baseline's, then the arm's.

struct FunctionSamples {
  SamplePair self{}, inclusive{};
  std::map<const FunctionSamples*, SamplePair> callees;
  const std::string* last_stack = nullptr;  // So that recursion counts once.
};
using FunctionTable = std::map<std::string, FunctionSamples>;

bool HasSamples(const Profile& profile);

// With a `root`, only that function and what runs under it.
void AddSamples(const Profile& profile, size_t side, FunctionTable& functions,
                const FunctionSamples* root = nullptr);

// Tells a change in samples from noise. Costs are nanoseconds for each operation.
class NoiseModel {
 public:
  NoiseModel(const Profile& baseline, const Profile& arm, const FunctionTable& functions);

  double Cost(const SamplePair& samples, size_t side) const {
    return samples[side] * weights_[side];
  }
  double Change(const SamplePair& samples) const { return Cost(samples, 1) - Cost(samples, 0); }
  bool Changed(const SamplePair& samples) const;
  // Without its allowance for a shift that most functions share.
  NoiseModel AtEqualSpeeds() const {
    NoiseModel copy = *this;
    copy.speeds_ = {1, 1};
    return copy;
  }

 private:
  SamplePair weights_;
  double limit_;
  double least_ns_ = 0;
  std::array<double, 2> speeds_ = {1, 1};
};

}  // namespace rocksbench
