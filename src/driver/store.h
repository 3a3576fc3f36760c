#pragma once

#include <rocksdb/db.h>

#include <atomic>

#include "driver/key_sample.h"
#include "driver/options.h"

namespace rocksbench::driver {

// Counted by a listener as jobs finish.
struct JobCounts {
  std::atomic<int64_t> flushes = 0;
  std::atomic<int64_t> compactions = 0;
  std::atomic<int64_t> l0_compaction_bytes = 0;  // RocksDB's own figures mix these with flushes.
};

// An open database with the options for each call.
class Store {
 public:
  // Opens the database in `path`, or creates it. Options that RocksDB refuses give InputError.
  Store(const Settings& settings, const std::string& path, rocksdb::Env* env);
  ~Store();

  rocksdb::DB& db() const { return *db_; }
  const Configuration& config() const { return config_; }
  // All that the database has. Numbered keys go to the first num_column_families.
  const std::vector<rocksdb::ColumnFamilyHandle*>& families() const { return families_; }
  const KeySample* sample() const { return sample_.get(); }
  const JobCounts& jobs() const { return jobs_; }

  void LoadSample(const std::string& path) { sample_ = std::make_unique<KeySample>(path); }

  // Summed over the column families; 0 where the release lacks the property.
  int64_t IntProperty(const std::string& name) const;
  TextMap MapProperty(rocksdb::ColumnFamilyHandle* family, const std::string& name) const;

 private:
  Configuration config_;
  JobCounts jobs_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  std::unique_ptr<KeySample> sample_;
};

}  // namespace rocksbench::driver
