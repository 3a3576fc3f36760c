#pragma once

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Runs --benchmarks from start to end, as db_bench does.
void RunSequence(const Settings& settings);

}  // namespace rocksbench::driver
