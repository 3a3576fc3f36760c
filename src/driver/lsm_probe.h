#pragma once

#include "driver/store.h"
#include "records/lsm.h"

namespace rocksbench::driver {

LsmCounters ReadLsmCounters(const Store& store);

// The work between two readings, and the tree as it is now.
LsmStats LsmStatsBetween(const Store& store, const LsmCounters& before, const LsmCounters& after);

// Cheap enough to read in each interval.
double StallSecondsSinceOpen(const Store& store);

}  // namespace rocksbench::driver
