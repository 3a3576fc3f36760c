#pragma once

#include "analysis/compare.h"

namespace rocksbench {

// Something that is not the same in some arms as in the baseline.
struct Difference {
  std::string kind;  // "build" or "option"
  std::string name;
  std::optional<std::string> baseline, value;  // Empty where the release has no such option.
  std::vector<std::string> arms;
  std::vector<std::string> steps;
  std::vector<std::string> conditions;
  ROCKSBENCH_FIELDS(kind, name, baseline, value, arms, steps, conditions)
};

// Builds first, then changed options, then the options that one side lacks.
std::vector<Difference> FindDifferences(std::span<const Comparison> comparisons);

// What may explain an arm's verdict, other than its own flags: "allocator", "12 options".
std::vector<std::string> AlsoDiffers(const Cell& baseline, const Cell& arm);

}  // namespace rocksbench
