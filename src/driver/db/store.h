#pragma once

#include <rocksdb/db.h>

#include <atomic>
#include <mutex>

#include "driver/data/key_sample.h"
#include "driver/db/options.h"
#include "driver/loop/clock.h"

namespace rocksdb {
class Transaction;
}

namespace rocksbench::driver {

// RocksDB's cumulative counters, summed over the column families, under its own key names.
using LsmCounters = std::map<std::string, double>;

// Counted by a listener as jobs finish.
struct JobCounts {
  std::atomic<int64_t> flushes = 0;
  std::atomic<int64_t> compactions = 0;
  std::atomic<int64_t> sealed = 0;              // Memtables, which count as soon as they are full.
  std::atomic<int64_t> compactions_of_l0 = 0;   // Into a lower level.
  std::atomic<int64_t> compactions_of_all = 0;  // Those that reach the oldest data.
  std::atomic<int64_t> output_bytes = 0;
  std::atomic<int64_t> l0_compaction_bytes = 0;  // RocksDB's own figures mix these with flushes.
};

// While it lives, no compaction in this process gets past its start.
class CompactionHold {
 public:
  CompactionHold();
  ~CompactionHold();
  CompactionHold(const CompactionHold&) = delete;
};

// The time for which any column family has delayed or stopped writes.
class StallTimer {
 public:
  // Notices may come out of order, so the count of stalled families may pass below zero.
  void Change(int stalled_families);
  double Seconds() const;

 private:
  mutable std::mutex mutex_;
  int stalled_ = 0;
  Nanos since_ = 0;
  Nanos total_ = 0;
};

// An open database with the options for each call.
class Store {
 public:
  // Opens the database in `path`, or creates it. Options that RocksDB refuses give InputError.
  // A transactional one is of the kind that concurrency_control names, unless a flag says how to
  // open it.
  Store(const Settings& settings, const std::string& path, rocksdb::Env* env,
        bool transactional = false);
  // For num_multi_db: opens one more database, with this one's options and caches. Its jobs and
  // stalls count as this one's.
  void OpenAnother(const std::string& path, const std::string& wal_dir);
  ~Store();

  // This one first.
  std::vector<Store*> Databases();

  rocksdb::DB& db() const { return *used_; }
  const Configuration& config() const { return config_; }
  // All that the database has. Numbered keys go to the first num_column_families.
  const std::vector<rocksdb::ColumnFamilyHandle*>& families() const { return families_; }
  const KeySample* sample() const { return sample_.get(); }
  const JobCounts& jobs() const { return jobs_; }
  const StallTimer& stalls() const { return stalls_; }
  LsmCounters& counted() { return counted_; }  // As far as results have covered them.
  bool transactional() const { return kind_ == Kind::kPessimistic || kind_ == Kind::kOptimistic; }
  bool read_only() const { return kind_ == Kind::kReadOnly; }
  // Whether the constructor would open it in the same way for these arguments.
  bool Suits(const Settings& settings, bool transactional) const {
    return kind_ == KindFor(settings, transactional);
  }

  // Starts a transaction, in the memory of the one before it where there was one.
  void Begin(std::unique_ptr<rocksdb::Transaction>& transaction) const;

  void LoadSample(const std::string& path) { sample_ = std::make_unique<KeySample>(path); }
  void LoadExistingKeys() { sample_ = std::make_unique<KeySample>(*db_, families_); }

  // Summed over the column families; 0 where the release lacks the property.
  int64_t IntProperty(const std::string& name) const;
  TextMap MapProperty(rocksdb::ColumnFamilyHandle* family, const std::string& name) const;

 private:
  enum class Kind { kPlain, kReadOnly, kPessimistic, kOptimistic };

  Store(Kind kind, Configuration config) : kind_(kind), config_(std::move(config)) {}

  static Kind KindFor(const Settings& settings, bool transactional);
  rocksdb::Status Open(const std::string& path);

  Kind kind_;
  Configuration config_;
  JobCounts jobs_;
  StallTimer stalls_;
  LsmCounters counted_;
  std::unique_ptr<rocksdb::DB> db_;
  rocksdb::DB* used_ = nullptr;  // That, or the database that it wraps.
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  std::unique_ptr<KeySample> sample_;
  std::vector<std::unique_ptr<Store>> others_;
};

}  // namespace rocksbench::driver
