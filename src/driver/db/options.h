#pragma once

#include <rocksdb/db.h>
#include <rocksdb/table.h>

#include "driver/flags/settings.h"
#include "records/warning.h"

namespace rocksbench::driver {

// All that opening and using a database takes.
struct Configuration {
  rocksdb::DBOptions db;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;  // The default family comes first.
  rocksdb::ReadOptions read;
  rocksdb::ReadOptions scan;  // The same, for scans that must see every key whatever its prefix.
  rocksdb::WriteOptions write;
  std::shared_ptr<rocksdb::Cache> cache;  // Null when there is none.
  TextMap objects;  // What RocksDB cannot list, such as the caches, named for Context::options.
  std::vector<Warning> warnings;
};

// Opens nothing but options_file. `existing` names the families that the database has already.
// Throws InputError.
Configuration Configure(const Settings& settings, const std::vector<std::string>& existing = {});

// For checks and estimates, since a plan may be meant for a larger machine than this one.
Settings WithTinyCache(const Settings& settings);

// With such a cache. Settings that choose the same options share one result. For one thread only.
const Configuration& PlannedConfiguration(const Settings& settings);

// Null for other table formats.
const rocksdb::BlockBasedTableOptions* TableOptions(const rocksdb::ColumnFamilyOptions& options);

}  // namespace rocksbench::driver
