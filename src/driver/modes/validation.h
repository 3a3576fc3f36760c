#pragma once

#include "driver/loop/benchmark.h"

namespace rocksbench::driver {

// Throws InputError for whatever would fail, or mislead, once running. Touches no database.
void Validate(const Benchmark& benchmark, const Settings& settings);

// db_bench would write trace_file in any other benchmark. Throws InputError.
void RequireTraceIsReplayed(const Settings& command);

}  // namespace rocksbench::driver
