#include "driver/db/library_options.h"

#include <rocksdb/table.h>

#include "driver/db/call_options.h"
#include "driver/db/status.h"

namespace rocksbench::driver {
namespace {

void Flatten(const std::string& text, const std::string& prefix, TextMap& into) {
  OptionMap pairs;
  if (!rocksdb::StringToMap(text, &pairs).ok()) return;
  for (const auto& [name, value] : pairs) {
    // Folders and object addresses differ from run to run. The cache is described by itself.
    if (name == "wal_dir" || name == "block_cache" || name == "env" || name == "listeners")
      continue;
    const bool is_table = name == "table_factory" || name == "block_based_table_factory";
    const bool nested = value.contains('=') && !value.contains(":{");
    if (nested) {
      Flatten(value, is_table ? std::string(kTablePrefix) : prefix + name + ".", into);
    } else {
      // An object with options of its own in one release is a bare name in another.
      const std::string key =
          name == "id" && !prefix.empty() ? prefix.substr(0, prefix.size() - 1) : prefix + name;
      into[key] = value.substr(0, value.find("@0x"));
    }
  }
}

// RocksDB lists no option whose value is empty.
rocksdb::Options OptionsWithNoneEmpty() {
  rocksdb::Options options;
  options.compression_per_level = {rocksdb::kNoCompression};
  [](auto& db) {
    if constexpr (requires { db.daily_offpeak_time_utc; })
      db.daily_offpeak_time_utc = "00:00-01:00";
  }(options);
  return options;
}

}  // namespace

const std::map<std::string, LibraryOption, std::less<>>& LibraryOptions() {
  static const auto all = [] {
    std::map<std::string, LibraryOption, std::less<>> options;
    const rocksdb::Options example = OptionsWithNoneEmpty();
    for (const auto& [name, value] : NamedDbOptions(example))
      options[name] = {OptionScope::kDatabase, value};
    for (const auto& [name, value] : NamedFamilyOptions(example)) {
      if (name.starts_with(kTablePrefix)) {
        options[name.substr(kTablePrefix.size())] = {OptionScope::kTable, value};
      } else {
        options[name] = {OptionScope::kFamily, value};
      }
    }
    for (const auto& [name, value] : NamedCallOptions({}, {}))
      options[name.substr(name.find('.') + 1)] = {OptionScope::kCall, value};
    return options;
  }();
  return all;
}

const LibraryOption* FindLibraryOption(std::string_view name) {
  const auto found = LibraryOptions().find(name);
  return found == LibraryOptions().end() ? nullptr : &found->second;
}

TextMap NamedOptionsIn(const std::string& option_string) {
  TextMap named;
  Flatten(option_string, "", named);
  return named;
}

TextMap NamedDbOptions(const rocksdb::DBOptions& options) {
  std::string text;
  Check(rocksdb::GetStringFromDBOptions(rocksdb::ConfigOptions(), options, &text),
        "list its options");
  return NamedOptionsIn(text);
}

TextMap NamedFamilyOptions(const rocksdb::ColumnFamilyOptions& options) {
  const rocksdb::ConfigOptions config;
  std::string text;
  Check(rocksdb::GetStringFromColumnFamilyOptions(config, options, &text), "list its options");
  TextMap named = NamedOptionsIn(text);
  Flatten(options.table_factory->ToString(config), std::string(kTablePrefix), named);
  named.erase("table");
  named["table_factory"] = options.table_factory->Name();
  return named;
}

TextMap NamedOptions(const rocksdb::Options& options) {
  TextMap named = NamedDbOptions(options);
  named.merge(NamedFamilyOptions(options));
  return named;
}

std::vector<std::string> ChangedOptions(const TextMap& before, const TextMap& after) {
  std::vector<std::string> changed;
  for (const auto& [name, value] : before) {
    const auto found = after.find(name);
    if (found != after.end() && found->second != value) changed.push_back(name);
  }
  return changed;
}

rocksdb::ConfigOptions StrictParsing() {
  rocksdb::ConfigOptions config;
  config.ignore_unsupported_options = false;
  config.input_strings_escaped = false;
  return config;
}

}  // namespace rocksbench::driver
