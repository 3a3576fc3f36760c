#pragma once

#include "driver/loop/benchmark.h"

namespace rocksbench::driver {

// Throws InputError for whatever would fail, or mislead, once running. Touches no database.
void Validate(const Benchmark& benchmark, const Settings& settings);

}  // namespace rocksbench::driver
