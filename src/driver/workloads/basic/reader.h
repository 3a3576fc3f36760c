#pragma once

#include "driver/data/keys.h"
#include "driver/db/status.h"
#include "driver/loop/worker.h"

namespace rocksbench::driver {

class PointReader {
 public:
  explicit PointReader(Worker& worker)
      : keys(worker.store, worker.settings, worker.seed),
        options(worker.store.config().read),
        db_(worker.store.db()) {}

  Outcome Get(const Key& key) {
    const bool found = Found(db_.Get(options, key.family, key.bytes, &value_));
    const int64_t bytes = found ? key.bytes.size() + value_.size() : 0;
    value_.Reset();
    return {.bytes = bytes, .lookups = 1, .found = found};
  }
  Outcome Step() { return Get(keys.Random()); }

  Keys keys;
  rocksdb::ReadOptions options;

 private:
  rocksdb::DB& db_;
  rocksdb::PinnableSlice value_;
};

inline int64_t ReadQuota(const Settings& settings) { return CountOrNum(settings, flag::kReads); }

}  // namespace rocksbench::driver
