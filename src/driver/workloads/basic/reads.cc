#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

class MultiReader {
 public:
  explicit MultiReader(Worker& worker)
      : db_(worker.store.db()),
        options_(worker.store.config().read),
        batched_(worker.settings[flag::kMultireadBatched]),
        size_(worker.settings[flag::kBatchSize]),
        keys_(worker.store, worker.settings, worker.seed, size_),
        families_(size_),
        slices_(size_),
        values_(size_),
        statuses_(size_) {
    worker.shared.Note("multiget_api", batched_ ? "batched" : "vector");
    worker.shared.Note("batch_size", std::to_string(size_));
  }

  Outcome Step() {
    for (int64_t i = 0; i < size_; ++i) {
      const Key key = keys_.Random(i);
      families_[i] = key.family;
      slices_[i] = key.bytes;
    }
    if (!batched_) {
      statuses_ = db_.MultiGet(options_, families_, slices_, &copies_);
    } else if (keys_.family_count() == 1) {
      db_.MultiGet(options_, families_[0], size_, slices_.data(), values_.data(), statuses_.data());
    } else {
      db_.MultiGet(options_, size_, families_.data(), slices_.data(), values_.data(),
                   statuses_.data());
    }
    Outcome outcome{.ops = size_, .lookups = size_};
    for (int64_t i = 0; i < size_; ++i) {
      if (!Found(statuses_[i])) continue;
      ++outcome.found;
      outcome.bytes += slices_[i].size() + (batched_ ? values_[i].size() : copies_[i].size());
      values_[i].Reset();
    }
    return outcome;
  }

 private:
  rocksdb::DB& db_;
  rocksdb::ReadOptions options_;
  bool batched_;
  int64_t size_;
  Keys keys_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  std::vector<rocksdb::Slice> slices_;
  std::vector<rocksdb::PinnableSlice> values_;
  std::vector<rocksdb::Status> statuses_;
  std::vector<std::string> copies_;
};

class RangeReader {
 public:
  explicit RangeReader(Worker& worker)
      : db_(worker.store.db()),
        options_(worker.store.config().read),
        keys_(worker.store, worker.settings, worker.seed),
        nexts_(worker.settings[flag::kSeekNexts]),
        reverse_(nexts_ > 0 && worker.settings[flag::kReverseIterator]) {}

  Outcome Step() {
    const Key key = keys_.Random();
    const std::unique_ptr<rocksdb::Iterator> entry(db_.NewIterator(options_, key.family));
    entry->Seek(key.bytes);
    bool valid = entry->Valid();
    Outcome outcome{.lookups = 1, .found = valid && entry->key() == key.bytes};
    for (int64_t i = 0; i < nexts_ && valid; ++i) {
      const rocksdb::Slice value = entry->value();
      // As in db_bench, the start of each value is really read.
      std::memcpy(copy_.data(), value.data(), std::min(value.size(), copy_.size()));
      asm volatile("" : : "r"(copy_.data()) : "memory");
      outcome.bytes += entry->key().size() + value.size();
      reverse_ ? entry->Prev() : entry->Next();
      ++outcome.moves;
      valid = entry->Valid();
    }
    if (!valid) Check(entry->status(), "scan");
    return outcome;
  }

 private:
  rocksdb::DB& db_;
  rocksdb::ReadOptions options_;
  Keys keys_;
  int64_t nexts_;
  bool reverse_;
  std::array<char, 256> copy_{};
};

// Passes over each column family once.
template <bool kReverse>
class Scanner {
 public:
  explicit Scanner(Worker& worker) : store_(worker.store) {}

  Outcome Step() {
    if (entry_) kReverse ? entry_->Prev() : entry_->Next();
    while (!entry_ || !entry_->Valid()) {
      if (entry_) Check(entry_->status(), "scan");
      if (next_family_ == store_.families().size()) return kNoWorkLeft;
      entry_.reset(
          store_.db().NewIterator(store_.config().read, store_.families()[next_family_++]));
      kReverse ? entry_->SeekToLast() : entry_->SeekToFirst();
    }
    return {.bytes = static_cast<int64_t>(entry_->key().size() + entry_->value().size()),
            .moves = 1};
  }

 private:
  const Store& store_;
  size_t next_family_ = 0;
  std::unique_ptr<rocksdb::Iterator> entry_;
};

template <Workload T>
Benchmark Reading(const char* name, const char* help, const TextMap& defaults = {},
                  bool timed = true) {
  return {.info = {.name = name,
                   .help = help,
                   .timed = timed,
                   .reads = true,
                   .reads_only = true,
                   .needs = "fillseq"},
          .foreground = {"reader", Drive<T>, ReadQuota},
          .defaults = defaults};
}

template <Change kChange>
Benchmark Beside(Benchmark reading, const char* name) {
  const bool merges = kChange == Change::kMerge;
  reading.info.help = fmt::format("{} while one more thread {} random keys.", reading.info.name,
                                  merges ? "merges into" : "writes");
  reading.info.name = name;
  reading.background = {{"writer", Drive<Writer<kChange>>, nullptr, 1}};
  if (merges) reading.validate = RequireMergeOperator;
  return reading;
}

}  // namespace

std::vector<Benchmark> ReadBenchmarks() {
  using enum Change;
  const Benchmark get = Reading<PointReader>("readrandom", "Gets random keys.");
  const Benchmark multiget = Reading<MultiReader>(
      "multireadrandom",
      "Gets batch_size random keys in each MultiGet. Counts keys and times calls.");
  const Benchmark seek = Reading<RangeReader>(
      "seekrandom", "Seeks a new iterator to a random key, and reads seek_nexts entries.");
  const Benchmark forward = Reading<RangeReader>("fwdrange", "seekrandom, as benchmark.sh runs it.",
                                                 {{flag::kSeekNexts, "10"}});
  const Benchmark backward =
      Reading<RangeReader>("revrange", "The same, backwards.",
                           {{flag::kSeekNexts, "10"}, {flag::kReverseIterator, "1"}});
  return {
      get,
      multiget,
      seek,
      forward,
      backward,
      Reading<Scanner<false>>("readseq", "Scans from the first key. Counts entries.", {}, false),
      Reading<Scanner<true>>("readreverse", "Scans from the last key.", {}, false),
      Beside<kPut>(get, "readwhilewriting"),
      Beside<kPut>(multiget, "multireadwhilewriting"),
      Beside<kPut>(seek, "seekrandomwhilewriting"),
      Beside<kPut>(forward, "fwdrangewhilewriting"),
      Beside<kPut>(backward, "revrangewhilewriting"),
      Beside<kMerge>(get, "readwhilemerging"),
      Beside<kMerge>(seek, "seekrandomwhilemerging")};
}

}  // namespace rocksbench::driver
