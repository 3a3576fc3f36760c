#pragma once

#include "driver/db/store.h"

// Bringing the tree into a known state. Each covers every column family and throws RunError.
namespace rocksbench::driver {

void Flush(const Store& store);
void CompactAll(const Store& store);
// The same, blob files included. Throws InputError where the release cannot do that.
void RewriteAll(const Store& store);

// Compacts L0, or with `past_l0` the first populated level below it, into the next populated level.
// Does nothing where either is missing.
void CompactLevel(const Store& store, bool past_l0, const Settings& settings);

// Returns when no flush or compaction is running or about to.
void WaitForCompactions(const Store& store, const Settings& settings);

// Empty memtables and no debt.
void CatchUp(const Store& store, const Settings& settings);
// The same and, for leveled compaction, nothing in L0 but an only file.
void Settle(const Store& store, const Settings& settings);

// Reads the data into the block cache and the page cache, as far as they hold it.
void WarmCaches(const Store& store, const Settings& settings);

}  // namespace rocksbench::driver
