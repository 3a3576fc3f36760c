#pragma once

#include "driver/data/keys.h"
#include "driver/data/values.h"
#include "driver/db/newer_calls.h"
#include "driver/db/status.h"
#include "driver/loop/worker.h"

namespace rocksbench::driver {

enum class Change { kPut, kMerge, kDelete, kSingleDelete };

// The source of user timestamps. A batch takes one, and at least one sequence number, so starting
// from the database's sequence number keeps them rising from one process to the next.
struct TimestampSource {
  explicit TimestampSource(SharedState& shared)
      : last(shared.store.db().GetLatestSequenceNumber()) {}
  std::atomic<uint64_t> last;
};

// Gathers changes and writes them in one call. The batch keeps its memory between calls.
class Batch {
 public:
  explicit Batch(Worker& worker)
      : values(worker.settings, worker.seed, worker.store.sample()),
        db_(worker.store.db()),
        options_(worker.store.config().write),
        batch_(MakeWriteBatch(worker.store.families()[0]->GetComparator()->timestamp_size())) {
    options_.sync = worker.settings[flag::kSync];  // A benchmark may have its own.
    if (worker.store.config().read.timestamp != nullptr)
      timestamps_ = &worker.shared.Get<TimestampSource>();
  }

  // Each returns the key and value bytes.
  template <Change kChange>
  int64_t Add(const Key& key) {
    if constexpr (kChange == Change::kDelete) {
      Check(batch_.Delete(key.family, key.bytes), "delete");
      return 0;
    } else if constexpr (kChange == Change::kSingleDelete) {
      Check(batch_.SingleDelete(key.family, key.bytes), "delete");
      return 0;
    } else {
      return Add<kChange>(key, values.Next(key.family_index));
    }
  }
  template <Change kChange>
  int64_t Add(const Key& key, const rocksdb::Slice& value) {
    Check(kChange == Change::kPut ? batch_.Put(key.family, key.bytes, value)
                                  : batch_.Merge(key.family, key.bytes, value),
          "write");
    return key.bytes.size() + value.size();
  }
  void DeleteRange(const Key& first, const rocksdb::Slice& limit) {
    Check(batch_.DeleteRange(first.family, first.bytes, limit), "delete a range");
  }

  void Write() {
    if (timestamps_ != nullptr) [[unlikely]]
      return WriteStamped();
    Check(db_.Write(options_, &batch_), "write");
    batch_.Clear();
  }
  // A write of one change.
  template <Change kChange, class... Value>
  int64_t Write(const Key& key, const Value&... value) {
    const int64_t bytes = Add<kChange>(key, value...);
    Write();
    return bytes;
  }

  Values values;

 private:
  // Clear() would forget the size of the timestamps.
  void WriteStamped() {
    StampBatch(batch_, ++timestamps_->last);
    Check(db_.Write(options_, &batch_), "write");
    batch_ = MakeWriteBatch(sizeof(uint64_t));
  }

  rocksdb::DB& db_;
  rocksdb::WriteOptions options_;
  rocksdb::WriteBatch batch_;
  TimestampSource* timestamps_ = nullptr;
};

}  // namespace rocksbench::driver
