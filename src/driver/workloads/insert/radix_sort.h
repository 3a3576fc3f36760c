#pragma once

#include <cstdint>
#include <span>

namespace rocksbench::driver {

struct SortEntry {
  uint64_t key;
  int64_t row;
  bool operator==(const SortEntry&) const = default;
};

// A stable sort by key, of fewer than 2^32 entries. `spare` is room for as many again. A library's
// sort, Boost's spreadsort included, takes over three times as long, and an index build is there to
// measure RocksDB.
void RadixSort(std::span<SortEntry> entries, SortEntry* spare);

}  // namespace rocksbench::driver
