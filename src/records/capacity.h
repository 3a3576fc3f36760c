#pragma once

#include <vector>

#include "base/fields.h"

namespace rocksbench {

// One trial at an offered rate.
struct RateTrial {
  double rate = 0;
  std::vector<std::string> broken;  // The limits, "rate" or "debt". Empty when all held.
  Real p50_ns, p99_ns, p999_ns;
  bool steady = true;  // False where a steady state was sought and not reached.
  ROCKSBENCH_FIELDS(rate, broken, p50_ns, p99_ns, p999_ns, steady)
};

// Operations a second, with a 95% interval.
struct RateEstimate {
  double rate = 0, rate_low = 0, rate_high = 0;
  ROCKSBENCH_FIELDS(rate, rate_low, rate_high)
};

// The search for one arm in one step and condition.
struct ArmCapacity {
  std::string step, condition, arm;
  Real full_speed;
  std::vector<RateTrial> trials;
  std::optional<RateEstimate> capacity;  // Empty until some rate is known to hold.
  bool none_holds = false;               // Not even the lowest that is tried.
  Real ratio, ratio_low, ratio_high;     // Over the baseline's capacity.
  int64_t failures = 0;
  ROCKSBENCH_FIELDS(step, condition, arm, full_speed, trials, capacity, none_holds, ratio,
                    ratio_low, ratio_high, failures)
};

// What `capacity` found.
struct Capacity {
  static constexpr std::string_view kType = "capacity";
  std::vector<std::string> limits;
  std::vector<ArmCapacity> searches;  // By condition, step and arm.
  ROCKSBENCH_FIELDS(limits, searches)
};

}  // namespace rocksbench
