#pragma once

#include <rocksdb/db.h>

namespace rocksbench::driver {

// Reads an OPTIONS file, leaving out the folders that it names: they belong to the database that
// wrote it. Throws InputError, also when that database needs code which this program lacks.
void ReadOptionsFile(const std::string& path, rocksdb::DBOptions& db,
                     std::vector<rocksdb::ColumnFamilyDescriptor>& families);

}  // namespace rocksbench::driver
