#pragma once

#include "analysis/compare.h"

namespace rocksbench {

// Varied flags that had nothing to act on, so that "same" would say nothing about them.
struct IdleOptions {
  std::vector<Warning> warnings;   // For flags that were idle in the whole study.
  std::vector<std::string> notes;  // For those that some other step did exercise.
};

// Empty unless all that sets the arm apart from the baseline had nothing to act on in this step.
std::optional<std::string> WhyArmWasIdle(const Manifest& manifest, const Comparison& comparison,
                                         size_t arm);

IdleOptions FindIdleOptions(const Manifest& manifest, std::span<const Comparison> comparisons);

}  // namespace rocksbench
