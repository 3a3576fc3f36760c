#pragma once

#include "analysis/statistics.h"

namespace rocksbench {

// The half-width of an interval for a mean that may be looked at after every sample: the chance
// that it ever misses is `error_rate`. Infinite for the first few samples.
double AnytimeHalfWidth(double deviation, int64_t samples, double error_rate);

}  // namespace rocksbench
