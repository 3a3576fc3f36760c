#pragma once

#include "driver/loop/benchmark.h"
#include "records/result.h"

namespace rocksbench::driver {

// The last word on a finished benchmark's result. It takes out figures that were not measured, and
// makes the result invalid, with a warning, when nothing was done or the data does not explain the
// share of keys found. It needs result.lsm.
void Review(const Benchmark& benchmark, SharedState& shared, Result& result);

}  // namespace rocksbench::driver
