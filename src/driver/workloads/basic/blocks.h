#pragma once

#include <rocksdb/table.h>

#include "driver/loop/benchmark.h"

// For benchmarks that work on one block in memory.
namespace rocksbench::driver {

inline int64_t BlockSize(const Settings& settings) {
  return settings.Has(flag::kBlockSize) ? settings[flag::kBlockSize]
                                        : rocksdb::BlockBasedTableOptions().block_size;
}

// reads blocks, or else this many MiB.
template <int64_t kMebibytes>
int64_t BlockQuota(const Settings& settings) {
  return settings[flag::kReads] < 0 ? (kMebibytes << 20) / BlockSize(settings)
                                    : settings[flag::kReads];
}

}  // namespace rocksbench::driver
