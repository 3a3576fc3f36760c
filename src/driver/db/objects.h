#pragma once

#include "driver/db/options.h"

namespace rocksbench::driver {

// Makes the caches, the rate limiter and the other objects that all families share, and describes
// each in Configuration::objects. Throws InputError.
void AddObjects(const Settings& settings, Configuration& config);

// Sizes the thread pools, which the whole process shares, and describes them likewise.
void PrepareThreadPools(const Settings& settings, Configuration& config);

}  // namespace rocksbench::driver
