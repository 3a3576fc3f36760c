#pragma once

#include "driver/db/store.h"
#include "records/lsm.h"

namespace rocksbench::driver {

LsmCounters ReadLsmCounters(const Store& store);

// The work between two readings, and the tree as it is now.
LsmStats LsmStatsBetween(const Store& store, const LsmCounters& before, const LsmCounters& after);

// Over all column families.
struct TreeShape {
  int64_t l0_files = 0;
  int64_t debt_bytes = 0;
  std::vector<int64_t> level_bytes;  // Down to the last level that holds anything.
  int64_t blob_bytes = 0;
};
TreeShape ReadTreeShape(const Store& store);

// Those of the whole database alone, which are cheap enough to read in each interval.
LsmCounters ReadWriteCounters(const Store& store);

// RocksDB's own figure or, where that is corrupt, the time for which it said that it was stalling.
double StallSecondsBetween(const LsmCounters& before, const LsmCounters& after);

}  // namespace rocksbench::driver
