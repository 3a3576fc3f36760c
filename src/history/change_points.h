#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/fields.h"

// Finds where a series of runs moved from one level to another.
namespace rocksbench {

struct RunEstimate {
  double value = 0;
  Real standard_error;    // From the run's own trials.
  bool restarts = false;  // Its level cannot be compared with those before it.
};

// Runs that share a level, from `first` to the next stretch.
struct Stretch {
  size_t first = 0;
  double level = 0;
  // Of the 95% interval of its level less the one before. Empty at the start and at a restart.
  Real step_half_width;
};

// A series that never moved is split with a probability of at most `error_rate`. Runs differ by
// more than their own trials show, so the noise is taken from the scatter between them.
std::vector<Stretch> FindStretches(std::span<const RunEstimate> runs, double error_rate);

}  // namespace rocksbench
