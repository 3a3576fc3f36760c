#pragma once

#include <rocksdb/write_batch.h>

#include "driver/data/keys.h"
#include "driver/data/values.h"
#include "driver/db/status.h"
#include "driver/loop/worker.h"

namespace rocksbench::driver {

enum class Change { kPut, kMerge, kDelete };

// Gathers changes and writes them in one call. The batch keeps its memory between calls.
class Batch {
 public:
  explicit Batch(Worker& worker)
      : db_(worker.store.db()),
        options_(worker.store.config().write),
        values_(worker.settings, worker.seed, worker.store.sample()) {}

  // Returns the key and value bytes.
  template <Change kChange>
  int64_t Add(const Key& key) {
    if constexpr (kChange == Change::kDelete) {
      Check(batch_.Delete(key.family, key.bytes), "delete");
      return 0;
    } else {
      const rocksdb::Slice value = values_.Next();
      Check(kChange == Change::kPut ? batch_.Put(key.family, key.bytes, value)
                                    : batch_.Merge(key.family, key.bytes, value),
            "write");
      return key.bytes.size() + value.size();
    }
  }

  void Write() {
    Check(db_.Write(options_, &batch_), "write");
    batch_.Clear();
  }

  double mean_value_size() const { return values_.mean_size(); }

 private:
  rocksdb::DB& db_;
  rocksdb::WriteOptions options_;
  Values values_;
  rocksdb::WriteBatch batch_;
};

// A key order gives key numbers until none are left.
struct RandomOrder {
  explicit RandomOrder(Worker& /*worker*/) {}
  static bool Done() { return false; }
  static Key Next(Keys& keys) { return keys.Random(); }
};

template <Change kChange, class Order = RandomOrder>
class Writer {
 public:
  explicit Writer(Worker& worker)
      : keys_(worker.store, worker.settings, worker.seed),
        order_(worker),
        batch_(worker),
        // In the background, batch_size is the readers'.
        batch_size_(worker.foreground ? worker.settings[flag::kBatchSize] : 1) {
    if (const double limit = worker.settings[flag::kBenchmarkWriteRateLimit]; limit > 0) {
      const double entry_bytes = keys_.At(0).bytes.size() + batch_.mean_value_size();
      worker.pacer.Throttle(limit / entry_bytes / worker.threads);
    }
  }

  Outcome Step() {
    Outcome outcome = kNoWorkLeft;
    for (; outcome.ops < batch_size_ && !order_.Done(); ++outcome.ops) {
      outcome.bytes += batch_.Add<kChange>(order_.Next(keys_));
    }
    if (outcome.ops > 0) batch_.Write();
    return outcome;
  }

 private:
  Keys keys_;
  Order order_;
  Batch batch_;
  int64_t batch_size_;
};

inline void RequireMergeOperator(const Settings& settings) {
  if (Configure(settings.With(flag::kCacheSize, 0)).families[0].options.merge_operator) return;
  throw InputError("merging needs a merge operator; give one, such as merge_operator=put");
}

inline int64_t LargerOfReadsAndWrites(const Settings& settings) {
  const int64_t larger = std::max(settings[flag::kReads], settings[flag::kWrites]);
  return larger < 0 ? settings[flag::kNum] : larger;
}

}  // namespace rocksbench::driver
