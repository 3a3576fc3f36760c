#pragma once

#include <functional>

#include "driver/loop/benchmark.h"

namespace rocksbench::driver {

struct Outcome;
using StepCall = std::function<Outcome()>;

// For num_multi_db: makes the workload once for each database, and runs them as the role's Spread
// says.
void DriveManyDatabases(Worker& worker, StepCall (*make)(Worker&));

// Throws InputError where num_multi_db is given and cannot work.
void RequireSpreadable(const Benchmark& benchmark, const Settings& settings);

}  // namespace rocksbench::driver
