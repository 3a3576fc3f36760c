#include "driver/db/options_file.h"

#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_util.h>

#include <fstream>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench::driver {
namespace {

// RocksDB drops what it cannot build in silence, and the data would then read wrongly.
void RequireBuiltIn(const std::string& line) {
  const size_t equals = line.find('=');
  const std::string option = line.substr(0, equals);
  if (equals == std::string::npos || (option != "comparator" && option != "merge_operator")) return;
  rocksdb::ConfigOptions strict;
  strict.ignore_unsupported_options = false;
  rocksdb::ColumnFamilyOptions parsed;
  if (!rocksdb::GetColumnFamilyOptionsFromString(strict, {}, line, &parsed).ok()) {
    throw InputError(
        "the database uses a custom {} ({}), whose code only its own application has. Copy the "
        "data into a database without one.",
        option, line.substr(equals + 1));
  }
}

}  // namespace

void ReadOptionsFile(const std::string& path, rocksdb::DBOptions& db,
                     std::vector<rocksdb::ColumnFamilyDescriptor>& families) {
  std::ifstream file(path);
  if (!file) throw InputError("cannot read options_file '{}': {}", path, std::strerror(errno));
  // RocksDB's reader takes neither a byte order mark nor CRLF, so it gets a clean copy.
  std::string clean;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    line.erase(0, line.find_first_not_of(" \t"));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    RequireBuiltIn(line);
    clean += line + '\n';
  }
  const std::unique_ptr<rocksdb::Env> memory(rocksdb::NewMemEnv(rocksdb::Env::Default()));
  rocksdb::ConfigOptions config;
  config.env = memory.get();
  rocksdb::Status status = rocksdb::WriteStringToFile(memory.get(), clean, "/OPTIONS");
  if (status.ok()) status = rocksdb::LoadOptionsFromFile(config, "/OPTIONS", &db, &families);
  if (!status.ok()) {
    throw InputError("options_file '{}' is no OPTIONS file that this release reads: {}", path,
                     status.ToString());
  }
  db.env = rocksdb::Env::Default();
  db.wal_dir.clear();
  db.db_log_dir.clear();
}

}  // namespace rocksbench::driver
