#pragma once

#include "analysis/limits.h"
#include "plan/plan.h"
#include "records/tuning.h"
#include "tuning/race.h"

namespace rocksbench {

// Turns measurements into the figures that a race compares, and those back into words.
class Scoring {
 public:
  // Adds the default bound on space, unless `limits` has one. Throws InputError when the metric
  // applies to none of the steps.
  Scoring(const Plan& baseline, std::vector<Limit> limits);

  std::vector<Guard> guards() const;
  // `own` has one measurement for each of the plan's cases, in order.
  Runner Score(const Candidate& candidate, std::span<const Measurement> own) const;

  double RatioOf(double gain) const;  // The metric over the baseline's.
  Recommendation Describe(const TextMap& flags, const Estimate& gain) const;
  // The user's limits and the one on space, and whichever other guards are broken.
  std::vector<CheckedLimit> Describe(const Confirmation& confirmation) const;

 private:
  struct Check {
    std::string name, step;
    size_t case_index = 0;
    Figure figure = Figure::kOpsPerSec;
    const Metric* one_kind = nullptr;  // Where the figure is that of one kind of operation.
    double sign = 1;                   // -1 where more is better.
    bool is_limit = false;
    Guard guard;
  };

  const Metric& metric_;
  std::vector<size_t> judged_;  // The cases that the metric applies to.
  std::vector<Check> checks_;
};

}  // namespace rocksbench
