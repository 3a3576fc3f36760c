#include "driver/db/options.h"

#include <algorithm>

#include "base/text.h"
#include "driver/db/call_options.h"
#include "driver/db/chosen_options.h"
#include "driver/db/family_options.h"
#include "driver/db/library_defaults.h"
#include "driver/db/objects.h"
#include "driver/db/options_file.h"
#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

void ConfigureCalls(const Settings& settings, Configuration& config) {
  // An OPTIONS file has no say in these, so their defaults hold beside one too.
  const ChosenOptions chosen(settings.With(flag::kOptionsFile, ""), {OptionScope::kCall});
  const OptionMap values = chosen.Values(OptionScope::kCall);
  SetCallOptions(values, config.read, config.write);
  if (config.write.sync && config.write.disableWAL) {
    throw InputError("sync=1 syncs the write-ahead log, which disable_wal=1 turns off; drop one");
  }
  // Newer releases fail every such write, and the implicit load of a study writes no log.
  if (config.write.disableWAL && std::exchange(config.db.recycle_log_file_num, 0) > 0) {
    config.warnings.push_back({"option-corrected",
                               "recycle_log_file_num is off, since disable_wal=1 writes no log.",
                               "Leave one of them out."});
  }
  SetIoUringEnabled(settings[flag::kIoUringEnabled]);
  config.objects["io_uring_enabled"] = fmt::to_string(settings[flag::kIoUringEnabled]);
  if (settings[flag::kAsyncIo]) RequireIoUring();
  if (config.families[0].options.comparator->timestamp_size() == sizeof(uint64_t)) {
    static const rocksdb::Slice latest("\xff\xff\xff\xff\xff\xff\xff\xff");
    config.read.timestamp = &latest;
  }
  config.scan = config.read;
  config.scan.total_order_seek = true;
  config.scan.prefix_same_as_start = config.scan.auto_prefix_mode = config.scan.tailing = false;
}

// Those that no OPTIONS file describes start from the default family's options.
void AddFamilies(const Settings& settings, const std::vector<std::string>& existing,
                 std::vector<rocksdb::ColumnFamilyDescriptor>& families) {
  std::vector<std::string> names;
  names.reserve(families.size());
  for (const auto& family : families) names.push_back(family.name);
  for (int64_t i = std::ssize(names); i < settings[flag::kNumColumnFamilies]; ++i)
    names.push_back(fmt::format("column_family_name_{:06}", i));
  for (const std::string& name : existing) {
    if (!std::ranges::contains(names, name)) names.push_back(name);
  }
  for (const std::string& named : settings.NamedFamilies())
    RequireKnown("column family", named, names);
  const rocksdb::ColumnFamilyOptions first = families[0].options;
  for (size_t i = families.size(); i < names.size(); ++i) families.emplace_back(names[i], first);
}

void ConfigureFamilies(const Settings& settings, size_t described, Configuration& config) {
  const std::vector<std::string> named = settings.NamedFamilies();
  // Most families are alike, and there may be a thousand.
  const rocksdb::ColumnFamilyOptions* like_the_first = nullptr;
  for (size_t i = 0; i < config.families.size(); ++i) {
    auto& [name, options] = config.families[i];
    const bool ordinary = (i == 0 || i >= described) && !std::ranges::contains(named, name);
    if (ordinary && like_the_first != nullptr) {
      options = *like_the_first;
      continue;
    }
    ConfigureFamily(settings.ForFamily(name), config.db, options);
    if (ordinary) like_the_first = &options;
  }
}

}  // namespace

const rocksdb::BlockBasedTableOptions* TableOptions(const rocksdb::ColumnFamilyOptions& options) {
  return options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
}

Configuration Configure(const Settings& settings, const std::vector<std::string>& existing) {
  Configuration config;
  if (const std::string file = settings[flag::kOptionsFile]; file.empty()) {
    config.families.emplace_back();
  } else {
    config.warnings = ReadOptionsFile(file, config.db, config.families);
  }
  const size_t described = config.families.size();
  AddFamilies(settings, existing, config.families);
  ChosenOptions(settings, {OptionScope::kDatabase}).ApplyTo(config.db);
  ConfigureFamilies(settings, described, config);
  AddObjects(settings, config);
  ConfigureCalls(settings, config);
  config.objects[flag::kDefaults] = settings[flag::kDefaults];

  config.db.wal_dir = settings[flag::kWalDir];
  config.db.create_if_missing = true;
  config.db.create_missing_column_families = true;
  config.db.error_if_exists = false;
  return config;
}

Settings WithTinyCache(const Settings& settings) {
  Settings quiet = settings.Unwatched();
  // RocksDB then compares the sizes of the two caches.
  if (quiet[flag::kCacheSize] <= 0 || quiet[flag::kChargeBlobCache]) return quiet;
  return quiet.With(flag::kCacheSize, 1 << 20);
}

const Configuration& PlannedConfiguration(const Settings& settings) {
  static std::map<std::string, Configuration> known;
  const Settings small = WithTinyCache(settings).With(flag::kWalDir, "");
  const std::string key = small.Key([](const Flag& flag) {
    return !flag.describes_workload || flag.traits.shapes_files || flag.traits.managed;
  });
  if (const auto found = known.find(key); found != known.end()) return found->second;
  // Which families a kept database has shows only when it is opened.
  const bool kept = small[flag::kUseExistingDb];
  return known[key] = Configure(small, kept ? small.NamedFamilies() : std::vector<std::string>());
}

}  // namespace rocksbench::driver
