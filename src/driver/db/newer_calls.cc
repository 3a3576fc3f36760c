#include "driver/db/newer_calls.h"

#include <endian.h>
#include <rocksdb/version.h>

#include "driver/db/release.h"
#include "driver/db/status.h"

#define ROCKSBENCH_HAS_MULTISCAN (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR >= 1006)
#if ROCKSBENCH_HAS_MULTISCAN
#include <rocksdb/multi_scan.h>
#endif

namespace rocksbench::driver {

rocksdb::WriteBatch MakeWriteBatch([[maybe_unused]] size_t timestamp_size) {
#if ROCKSDB_MAJOR >= 7
  return rocksdb::WriteBatch(0, 0, 0, timestamp_size);
#else
  return rocksdb::WriteBatch();
#endif
}

void StampBatch([[maybe_unused]] rocksdb::WriteBatch& batch, [[maybe_unused]] uint64_t timestamp) {
#if ROCKSDB_MAJOR >= 7
  const uint64_t bytes = htole64(timestamp);
  Check(batch.UpdateTimestamps({reinterpret_cast<const char*>(&bytes), sizeof bytes},
                               [](uint32_t /*family*/) { return sizeof(uint64_t); }),
        "set a timestamp");
#else
  RefuseAsMissing("user_timestamp_size", 700);
#endif
}

#if ROCKSBENCH_HAS_MULTISCAN
namespace {

// A template, so that it can ask which fields the release has.
template <class Arguments>
void ApplyMultiScanFlags(const Settings& settings, Arguments& arguments) {
  if (settings.Has(flag::kMultiscanCoalesceThreshold))
    arguments.io_coalesce_threshold = settings[flag::kMultiscanCoalesceThreshold];
  if (settings.Has(flag::kMultiscanMaxPrefetchSize))
    arguments.max_prefetch_size = settings[flag::kMultiscanMaxPrefetchSize];
  if constexpr (requires { arguments.use_async_io; }) {
    if (settings.Has(flag::kMultiscanUseAsyncIo))
      arguments.use_async_io = settings[flag::kMultiscanUseAsyncIo];
  }
  if constexpr (requires { arguments.reverse; })
    arguments.reverse = settings[flag::kReverseIterator];
}

}  // namespace

MultiScanCall MakeMultiScanCall(const Settings& settings) {
  rocksdb::MultiScanArgs blank(rocksdb::BytewiseComparator());
  ApplyMultiScanFlags(settings, blank);
  return [blank](rocksdb::DB& db, const rocksdb::ReadOptions& options,
                 std::span<const rocksdb::Slice> bounds) {
    rocksdb::MultiScanArgs arguments = blank;
    arguments.reserve(bounds.size() / 2);
    for (size_t i = 0; i + 1 < bounds.size(); i += 2) arguments.insert(bounds[i], bounds[i + 1]);
    ScanTotals totals;
    const auto scans = db.NewMultiScan(options, db.DefaultColumnFamily(), arguments);
    for (auto scan : *scans) {
      for (const auto& [key, value] : scan) {
        ++totals.entries;
        totals.bytes += static_cast<int64_t>(key.size() + value.size());
      }
    }
    return totals;
  };
}
#else
MultiScanCall MakeMultiScanCall(const Settings& /*settings*/) {
  RefuseAsMissing("multiscan", 1006);
}
#endif

}  // namespace rocksbench::driver
