#pragma once

#include <rocksdb/db.h>
#include <rocksdb/table.h>

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// All that opening and using a database takes.
struct Configuration {
  rocksdb::DBOptions db;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;  // The default family comes first.
  rocksdb::ReadOptions read;
  rocksdb::WriteOptions write;
  std::shared_ptr<rocksdb::Cache> cache;  // Null when there is none.
};

// Opens nothing but options_file. Throws InputError.
Configuration Configure(const Settings& settings);

// Null for other table formats.
const rocksdb::BlockBasedTableOptions* TableOptions(const rocksdb::ColumnFamilyOptions& options);

}  // namespace rocksbench::driver
