#pragma once

#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>

#include <functional>
#include <span>

#include "driver/flags/settings.h"

// Calls that benchmarks make and that only some releases have. Each throws Unsupported in the rest.
namespace rocksbench::driver {

rocksdb::WriteBatch MakeWriteBatch(size_t timestamp_size);
// Gives every key of the batch this user timestamp.
void StampBatch(rocksdb::WriteBatch& batch, uint64_t timestamp);

struct ScanTotals {
  int64_t entries = 0, bytes = 0;
};
// Scans ranges in one call of NewMultiScan. `bounds` holds each range's start and limit in turn.
using MultiScanCall = std::function<ScanTotals(rocksdb::DB&, const rocksdb::ReadOptions&,
                                               std::span<const rocksdb::Slice> bounds)>;
MultiScanCall MakeMultiScanCall(const Settings& settings);

}  // namespace rocksbench::driver
