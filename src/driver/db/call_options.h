#pragma once

#include "driver/db/library_options.h"

// ReadOptions and WriteOptions by name, since RocksDB has no parser for them.
namespace rocksbench::driver {

// With "read." or "write." before each name.
TextMap NamedCallOptions(const rocksdb::ReadOptions& read, const rocksdb::WriteOptions& write);

// Takes bare names and checked values. Throws InputError for a negative size.
void SetCallOptions(const OptionMap& values, rocksdb::ReadOptions& read,
                    rocksdb::WriteOptions& write);

}  // namespace rocksbench::driver
