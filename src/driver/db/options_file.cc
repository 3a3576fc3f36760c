#include "driver/db/options_file.h"

#include <rocksdb/utilities/options_util.h>

#include <cstring>
#include <fstream>
#include <set>

#include "base/text.h"
#include "driver/db/build_info.h"
#include "driver/db/library_options.h"
#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

struct OptionLine {
  std::string text, name, value;
  OptionScope scope;

  // The driver writes keys with timestamps only through a flag, which brings its own comparator.
  bool HasTimestamps() const { return name == "comparator" && value.ends_with(".u64ts"); }
};

// RocksDB's reader takes neither a byte order mark nor CRLF, so the lines are cleaned.
std::vector<OptionLine> OptionLines(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw InputError("cannot read options_file '{}': {}", path, std::strerror(errno));
  std::vector<OptionLine> lines;
  OptionScope scope = OptionScope::kDatabase;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    line.erase(0, line.find_first_not_of(" \t"));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.starts_with("[CFOptions")) scope = OptionScope::kFamily;
    if (line.starts_with("[TableOptions")) scope = OptionScope::kTable;
    const size_t equals = line.find('=');
    lines.push_back({line, line.substr(0, equals),
                     equals == std::string::npos ? "" : line.substr(equals + 1), scope});
  }
  return lines;
}

// RocksDB drops an object that it cannot build in silence.
bool NeedsPrivateCode(const OptionLine& line) {
  const LibraryOption* option = FindLibraryOption(line.name);
  if (option == nullptr || option->scope != line.scope || line.value == option->example)
    return false;
  if (option->example != "nullptr" && line.name != "comparator" && !line.name.ends_with("_factory"))
    return false;
  const OptionMap value = {{line.name, line.value}};
  rocksdb::Options options;
  rocksdb::BlockBasedTableOptions table;
  const rocksdb::Status status =
      line.scope == OptionScope::kDatabase
          ? rocksdb::GetDBOptionsFromMap(StrictParsing(), {}, value, &options)
      : line.scope == OptionScope::kFamily
          ? rocksdb::GetColumnFamilyOptionsFromMap(StrictParsing(), {}, value, &options)
          : rocksdb::GetBlockBasedTableOptionsFromMap(StrictParsing(), {}, value, &table);
  return !status.ok();
}

// Empty when there is none.
std::string NewestOptionsFile(const std::filesystem::path& folder) {
  std::string name;
  const bool found = rocksdb::GetLatestOptionsFileName(folder, rocksdb::Env::Default(), &name).ok();
  return found ? std::string(folder / name) : "";
}

}  // namespace

std::vector<Warning> ReadOptionsFile(const std::string& path, rocksdb::DBOptions& db,
                                     std::vector<rocksdb::ColumnFamilyDescriptor>& families) {
  std::string clean, writer;
  std::set<std::string> left_out;
  for (const OptionLine& line : OptionLines(path)) {
    if (line.name == "rocksdb_version") writer = line.value;
    if (NeedsPrivateCode(line) || line.HasTimestamps()) {
      left_out.insert(line.text);
    } else {
      clean += line.text + '\n';
    }
  }
  const std::unique_ptr<rocksdb::Env> memory(rocksdb::NewMemEnv(rocksdb::Env::Default()));
  rocksdb::ConfigOptions config;
  config.env = memory.get();
  rocksdb::Status status = rocksdb::WriteStringToFile(memory.get(), clean, "/OPTIONS");
  if (status.ok()) status = rocksdb::LoadOptionsFromFile(config, "/OPTIONS", &db, &families);
  if (!status.ok() && strverscmp(writer.c_str(), LibraryRelease().c_str()) > 0) {
    throw Unsupported(
        "RocksDB {} wrote '{}', and this older release, {}, cannot read it ({}). 'rocksbench "
        "releases' lists and adds newer ones.",
        writer, path, LibraryRelease(), status.ToString());
  }
  if (!status.ok()) {
    throw InputError("options_file '{}' is no OPTIONS file that this release reads: {}", path,
                     status.ToString());
  }
  db.env = rocksdb::Env::Default();
  db.wal_dir.clear();
  db.db_log_dir.clear();
  if (left_out.empty()) return {};
  return {{"options-left-out",
           fmt::format(
               "These need their application's code, so RocksDB's defaults stand in for them: {}.",
               fmt::join(left_out, ", ")),
           "Their own cost is not measured."}};
}

void RequireNoPrivateCode(const std::filesystem::path& folder) {
  const std::string file = NewestOptionsFile(folder);
  if (file.empty()) return;
  for (const OptionLine& line : OptionLines(file)) {
    if (line.name == "compaction_filter_factory" &&
        line.value.contains("BlobIndexCompactionFilterFactory")) {
      throw InputError(
          "the database uses stacked BlobDB, whose values only its own interface reads. Copy the "
          "data into a database with enable_blob_files.");
    }
    if ((line.name == "comparator" || line.name == "merge_operator") && !line.HasTimestamps() &&
        NeedsPrivateCode(line)) {
      throw InputError(
          "the database uses a custom {} ({}), whose code only its own application has. Copy the "
          "data into a database without one.",
          line.name, line.value);
    }
  }
}

void RequireImportable(const std::filesystem::path& folder) {
  RequireNoPrivateCode(folder);
  const std::string file = NewestOptionsFile(folder);
  if (file.empty()) return;
  for (const OptionLine& line : OptionLines(file)) {
    if (!line.HasTimestamps()) continue;
    throw InputError(
        "the database's keys carry timestamps ({}), which only its own application can choose. "
        "Measure generated data with its OPTIONS file as options_file instead.",
        line.value);
  }
  rocksdb::DBOptions db;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  ReadOptionsFile(file, db, families);
}

}  // namespace rocksbench::driver
