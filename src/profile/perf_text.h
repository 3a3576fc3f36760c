#pragma once

#include <vector>

#include "base/fields.h"

namespace rocksbench {

struct FoldedSamples {
  std::map<std::string, int64_t> stacks;  // As in Profile.
  int64_t samples = 0;
  int64_t rooted = 0;  // Those whose stack reaches its thread's root.
  std::vector<std::string> stripped_libraries;
};

// From `perf script --fields=comm,ip,sym,dso`.
FoldedSamples FoldSamples(std::string_view script);

struct CounterTotals {
  Real cycles, instructions;  // Empty where they were not counted.
  bool user_only = false;     // perf had to leave the kernel out.
};

// From `perf stat -x,`.
CounterTotals ParseCounterTotals(std::string_view csv);

}  // namespace rocksbench
