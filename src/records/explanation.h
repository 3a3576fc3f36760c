#pragma once

#include "base/fields.h"

namespace rocksbench {

// What --explain found: the defaults behind a difference between releases.
struct Explanation {
  static constexpr std::string_view kType = "explanation";
  bool finished = false;
  ROCKSBENCH_FIELDS(finished)
};

}  // namespace rocksbench
