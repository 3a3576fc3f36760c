#pragma once

#include "driver/store.h"
#include "records/lsm.h"

namespace rocksbench::driver {

// RocksDB's cumulative counters, summed over the column families, under its own key names.
using LsmCounters = std::map<std::string, double>;

LsmCounters ReadLsmCounters(const Store& store);

// The work since `before`, and the tree as it is now.
LsmStats LsmStatsSince(const Store& store, const LsmCounters& before);

// Cheap enough to read in each interval.
double StallSecondsSinceOpen(const Store& store);

}  // namespace rocksbench::driver
