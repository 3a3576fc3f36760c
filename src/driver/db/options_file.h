#pragma once

#include <rocksdb/db.h>

#include <filesystem>

#include "records/warning.h"

namespace rocksbench::driver {

// Reads an OPTIONS file, leaving out the folders that it names, which belong to the database that
// wrote it, and the objects whose code this program lacks, which it names in a warning. Throws
// InputError.
std::vector<Warning> ReadOptionsFile(const std::string& path, rocksdb::DBOptions& db,
                                     std::vector<rocksdb::ColumnFamilyDescriptor>& families);

// Throws InputError where the database in `folder` would read wrongly without its application's
// code. Changes nothing.
void RequireNoPrivateCode(const std::filesystem::path& folder);

// The same, and also where this release cannot open it as it is, or its keys cannot be sampled.
void RequireImportable(const std::filesystem::path& folder);

}  // namespace rocksbench::driver
