#pragma once

#include "base/fields.h"

namespace rocksbench {

// What tune found.
struct Tuning {
  static constexpr std::string_view kType = "tuning";
  bool finished = false;
  ROCKSBENCH_FIELDS(finished)
};

}  // namespace rocksbench
