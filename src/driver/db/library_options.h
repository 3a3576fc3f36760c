#pragma once

#include <rocksdb/convenience.h>
#include <rocksdb/options.h>

#include <unordered_map>

#include "base/fields.h"

// The options that the linked RocksDB has, as flat names and values.
namespace rocksbench::driver {

enum class OptionScope { kDatabase, kFamily, kTable, kCall };

struct LibraryOption {
  OptionScope scope;
  std::string example;  // A value, which shows its type.
};

// By RocksDB's names. A member of a struct is STRUCT.MEMBER.
const std::map<std::string, LibraryOption, std::less<>>& LibraryOptions();
const LibraryOption* FindLibraryOption(std::string_view name);  // Null when there is none.

// These name options as Context::options does, with "table." before those of a table format.
inline constexpr std::string_view kTablePrefix = "table.";
TextMap NamedDbOptions(const rocksdb::DBOptions& options);
TextMap NamedFamilyOptions(const rocksdb::ColumnFamilyOptions& options);
TextMap NamedOptions(const rocksdb::Options& options);
TextMap NamedOptionsIn(const std::string& option_string);

// The names that both have, with different values.
std::vector<std::string> ChangedOptions(const TextMap& before, const TextMap& after);

using OptionMap = std::unordered_map<std::string, std::string>;

// RocksDB's parser would otherwise pass over an object that it cannot build.
rocksdb::ConfigOptions StrictParsing();

}  // namespace rocksbench::driver
