#pragma once

#include <rocksdb/options.h>

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Applies the flags to one column family, but for its caches. The flag `options` may change `db`
// too. Throws InputError.
void ConfigureFamily(const Settings& settings, rocksdb::DBOptions& db,
                     rocksdb::ColumnFamilyOptions& family);

}  // namespace rocksbench::driver
