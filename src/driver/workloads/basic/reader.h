#pragma once

#include <rocksdb/snapshot.h>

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

  // `use` sees the value, if there is one.
  template <class Use>
  Outcome Get(const Key& key, Use use) {
    const bool found = Found(db_.Get(options, key.family, key.bytes, &value_));
    const int64_t bytes = found ? key.bytes.size() + value_.size() : 0;
    if (found) use(static_cast<const rocksdb::Slice&>(value_));
    value_.Reset();
    return {.bytes = bytes, .lookups = 1, .found = found};
  }
  Outcome Get(const Key& key) {
    return Get(key, [](const rocksdb::Slice& /*value*/) {});
  }
  Outcome Step() { return Get(keys.Random()); }

  Keys keys;
  rocksdb::ReadOptions options;

 private:
  rocksdb::DB& db_;
  rocksdb::PinnableSlice value_;
};

// Gets a fixed number of keys in one call.
class MultiGetter {
 public:
  MultiGetter(Worker& worker, int64_t size)
      : keys(worker.store, worker.settings, worker.seed, size),
        db_(worker.store.db()),
        options_(worker.store.config().read),
        batched_(worker.settings[flag::kMultireadBatched]),
        size_(size),
        families_(size),
        slices_(size),
        values_(size),
        statuses_(size) {
    worker.shared.Note("multiget_api", batched_ ? "batched" : "vector");
    worker.shared.Note("batch_size", std::to_string(size));
  }

  // `key_for(slot)` gives each key.
  template <class KeyFor>
  Outcome Get(KeyFor key_for) {
    for (int64_t i = 0; i < size_; ++i) {
      const Key key = key_for(i);
      families_[i] = key.family;
      slices_[i] = key.bytes;
    }
    if (!batched_) {
      statuses_ = db_.MultiGet(options_, families_, slices_, &copies_);
    } else if (keys.family_count() == 1) {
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

  Keys keys;

 private:
  rocksdb::DB& db_;
  rocksdb::ReadOptions options_;
  bool batched_;
  int64_t size_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  std::vector<rocksdb::Slice> slices_;
  std::vector<rocksdb::PinnableSlice> values_;
  std::vector<rocksdb::Status> statuses_;
  std::vector<std::string> copies_;
};

// Seeks to keys and reads on from them, from a snapshot where explicit_snapshot asks for one.
class Seeker {
 public:
  explicit Seeker(Worker& worker) : options(worker.store.config().read), db_(worker.store.db()) {
    if (worker.settings[flag::kExplicitSnapshot])
      options.snapshot = snapshot_.emplace(&db_).snapshot();
  }

  std::unique_ptr<rocksdb::Iterator> NewIterator(rocksdb::ColumnFamilyHandle* family) const {
    return std::unique_ptr<rocksdb::Iterator>(db_.NewIterator(options, family));
  }

  // Only the key itself counts as found.
  Outcome Scan(rocksdb::Iterator& entry, const rocksdb::Slice& key, int64_t nexts, bool reverse) {
    entry.Seek(key);
    const bool valid = entry.Valid();
    return ReadOn(entry, valid, nexts, reverse,
                  {.lookups = 1, .found = valid && entry.key() == key});
  }
  // After a seek, which left `entry` valid or not. Adds to `outcome`.
  Outcome ReadOn(rocksdb::Iterator& entry, bool valid, int64_t nexts, bool reverse,
                 Outcome outcome) {
    for (int64_t i = 0; i < nexts && valid; ++i) {
      const rocksdb::Slice value = entry.value();
      // As in db_bench, the start of each value is really read.
      std::memcpy(copy_.data(), value.data(), std::min(value.size(), copy_.size()));
      asm volatile("" : : "r"(copy_.data()) : "memory");
      outcome.bytes += entry.key().size() + value.size();
      reverse ? entry.Prev() : entry.Next();
      ++outcome.moves;
      valid = entry.Valid();
    }
    if (!valid) Check(entry.status(), "scan");
    return outcome;
  }
  Outcome Scan(const Key& key, int64_t nexts, bool reverse = false) {
    return Scan(*NewIterator(key.family), key.bytes, nexts, reverse);
  }

  rocksdb::ReadOptions options;

 private:
  rocksdb::DB& db_;
  std::optional<rocksdb::ManagedSnapshot> snapshot_;
  std::array<char, 256> copy_{};
};

// Makes keys that do not exist, each of which sorts right after one that may.
class AbsentKeys {
 public:
  // db_bench's are one byte of padding longer. Among a user's own keys, that one might exist.
  explicit AbsentKeys(const Store& store) : suffix_(store.sample() != nullptr ? '\xff' : '0') {}

  Key After(const Key& key) {
    bytes_.assign(key.bytes.data(), key.bytes.size()).push_back(suffix_);
    return {key.family, bytes_, key.family_index};
  }

 private:
  char suffix_;
  std::string bytes_;
};

inline int64_t ReadQuota(const Settings& settings) { return CountOrNum(settings, flag::kReads); }

// A benchmark that only reads the loaded keys.
inline Benchmark Reading(const char* name, const char* help, void (*run)(Worker&),
                         const TextMap& defaults = {}) {
  return {
      .info = {.name = name,
               .help = help,
               .timed = true,
               .reads = true,
               .reads_only = true,
               .needs = "fillseq"},
      .foreground = {.name = "reader", .run = run, .quota = ReadQuota, .spread = Spread::kRandom},
      .defaults = defaults,
      .finds = Finds::kLoadedKeys};
}

// The same for one pass, which neither duration nor more threads can lengthen.
inline Benchmark LoadingCache(const char* name, const char* help, void (*run)(Worker&)) {
  Benchmark benchmark = Reading(name, help, run);
  benchmark.info.timed = false;
  benchmark.foreground.threads = 1;
  benchmark.foreground.spread = Spread::kInTurn;
  benchmark.foreground.quota = [](const Settings& settings) { return settings[flag::kNum]; };
  return benchmark;
}

}  // namespace rocksbench::driver
