#pragma once

#include <variant>

#include "records/bisection.h"
#include "records/capacity.h"
#include "records/explanation.h"
#include "records/reproduction.h"
#include "records/tuning.h"

namespace rocksbench {

// What a search has found so far, beyond the trials themselves.
struct Conclusion {
  std::variant<Explanation, Bisection, Capacity, Tuning, Reproduction> found;
};

inline constexpr std::string_view kConclusionFile = "conclusion.json";

}  // namespace rocksbench
