#pragma once

#include "base/fields.h"

namespace rocksbench {

// What bisect found.
struct Bisection {
  static constexpr std::string_view kType = "bisection";
  bool finished = false;
  ROCKSBENCH_FIELDS(finished)
};

}  // namespace rocksbench
