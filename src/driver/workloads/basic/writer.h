#pragma once

#include "driver/workloads/basic/batch.h"
#include "driver/workloads/basic/key_orders.h"
#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/sine_rate.h"

namespace rocksbench::driver {

inline double EntryBytes(Keys& keys, const Batch& batch) {
  return static_cast<double>(keys.At(0).bytes.size()) + batch.values.mean_size();
}

inline void ObeyWriteRateLimit(Worker& worker, double entry_bytes) {
  if (const auto limit = static_cast<double>(worker.settings[flag::kBenchmarkWriteRateLimit]);
      limit > 0)
    worker.pacer.Throttle(limit / entry_bytes / worker.threads);
}

// Writes batches of one kind of change, to the keys of an order.
template <Change kChange, class Order = RandomOrder>
class Writer {
 public:
  explicit Writer(Worker& worker) : Writer(worker, Order(worker)) {}
  Writer(Worker& worker, Order order)
      : keys_(worker.store, worker.settings, worker.seed, 2),
        order_(std::move(order)),
        batch_(worker),
        // In the background, batch_size is the readers'.
        batch_size_(worker.foreground ? worker.settings[flag::kBatchSize] : 1) {
    // db_bench limits neither mergerandom nor deletes.
    if (kChange == Change::kPut || !worker.foreground)
      ObeyWriteRateLimit(worker, EntryBytes(keys_, batch_));
  }

  Outcome Step() {
    return WriteBatch([] {});
  }
  bool Done() const { return order_.Done(); }

 protected:
  template <class AfterEach>
  Outcome WriteBatch(AfterEach after_each) {
    Outcome outcome = kNoWorkLeft;
    for (; outcome.ops < batch_size_ && !order_.Done(); ++outcome.ops) {
      outcome.bytes += batch_.Add<kChange>(keys_.At(order_.Next()));
      after_each();
    }
    if (outcome.ops > 0) batch_.Write();
    return outcome;
  }

  Keys keys_;
  Order order_;
  Batch batch_;

 private:
  int64_t batch_size_;
};

// A Writer that may also delete ranges, and follow a sine wave.
template <Change kChange, class Order>
class FeaturedWriter : public Writer<kChange, Order> {
 public:
  static bool Asked(const Worker& worker) {
    return worker.settings[flag::kWritesPerRangeTombstone] > 0 || FollowsSine(worker);
  }

  explicit FeaturedWriter(Worker& worker)
      : Writer<kChange, Order>(worker),
        shared_(worker.shared),
        period_(worker.settings[flag::kWritesPerRangeTombstone]),
        width_(worker.settings[flag::kRangeTombstoneWidth]),
        most_(period_ > 0 ? worker.settings[flag::kMaxNumRangeTombstones] : 0),
        writes_to_next_(worker.settings[flag::kWritesBeforeDeleteRange] + period_),
        expands_(worker.settings[flag::kExpandRangeTombstones]) {
    if (FollowsSine(worker)) {
      sine_.emplace(worker, flag::kSineWriteRateIntervalMilliseconds,
                    EntryBytes(this->keys_, this->batch_));
    }
  }
  ~FeaturedWriter() {
    if (period_ > 0) shared_.Count("range_deletions", static_cast<double>(deleted_));
  }

  Outcome Step() {
    if (sine_) sine_->Update();
    return this->WriteBatch([this] {
      if (deleted_ < most_ && --writes_to_next_ == 0) DeleteRange(this->order_.Spare());
    });
  }

 private:
  static bool FollowsSine(const Worker& worker) {
    return worker.foreground && worker.settings[flag::kSineWriteRate];
  }

  void DeleteRange(uint64_t first) {
    ++deleted_;
    writes_to_next_ = period_;
    Keys& keys = this->keys_;
    Batch& batch = this->batch_;
    if (!expands_) return batch.DeleteRange(keys.At(first), keys.At(first + width_, 1).bytes);
    for (int64_t i = 0; i < width_; ++i) batch.Add<Change::kDelete>(keys.At(first + i));
  }

  SharedState& shared_;
  int64_t period_, width_, most_, writes_to_next_;
  bool expands_;
  int64_t deleted_ = 0;
  std::optional<SineRate> sine_;
};

template <class Order, Change kChange = Change::kPut>
void DriveWriter(Worker& worker) {
  DriveEither<Writer<kChange, Order>, FeaturedWriter<kChange, Order>>(worker);
}

// Reads a key, and writes it a new value.
inline Outcome Update(PointReader& reader, Batch& batch, const Key& key) {
  Outcome outcome = reader.Get(key);
  outcome.bytes += batch.Write<Change::kPut>(key);
  return outcome;
}

// One more thread, which changes random keys while `reading` runs.
Benchmark WithWriter(Benchmark reading, const char* name, Change change = Change::kPut);

// A benchmark that loads all of fillseq's keys, or most.
BenchmarkInfo FillInfo(const char* name, const char* help, bool timed = false);

// A benchmark whose threads both read and write the loaded keys.
Benchmark Mixing(const char* name, const char* help, void (*run)(Worker&));

void RequireMergeOperator(const Settings& settings);
int64_t LargerOfReadsAndWrites(const Settings& settings);
// Changes the keys that are drawn, but not the counts that default to num.
Settings DrawingFrom(const Settings& settings, int64_t keys);
Settings DrawingMergeKeys(const Settings& settings);

}  // namespace rocksbench::driver
