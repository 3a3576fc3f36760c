#pragma once

#include "base/fields.h"

namespace rocksbench {

// What capacity found.
struct Capacity {
  static constexpr std::string_view kType = "capacity";
  bool finished = false;
  ROCKSBENCH_FIELDS(finished)
};

}  // namespace rocksbench
