#include "driver/db/option_names.h"

#include <rocksdb/convenience.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <unordered_map>

#include "base/text.h"
#include "driver/db/release.h"
#include "driver/db/status.h"
#include "os/proc.h"

namespace rocksbench::driver {
namespace {

void Flatten(const std::string& text, const std::string& prefix, TextMap& into) {
  std::unordered_map<std::string, std::string> pairs;
  if (!rocksdb::StringToMap(text, &pairs).ok()) return;
  for (const auto& [name, value] : pairs) {
    // Folders and object addresses differ from run to run. The cache is described by itself.
    if (name == "wal_dir" || name == "block_cache" || name == "env" || name == "listeners")
      continue;
    const bool is_table = name == "table_factory" || name == "block_based_table_factory";
    const bool nested =
        value.find('=') != std::string::npos && value.find(":{") == std::string::npos;
    if (nested) {
      Flatten(value, is_table ? "table." : prefix + name + ".", into);
    } else {
      // An object with options of its own in one release is a bare name in another.
      const std::string key =
          name == "id" && !prefix.empty() ? prefix.substr(0, prefix.size() - 1) : prefix + name;
      into[key] = value.substr(0, value.find("@0x"));
    }
  }
}

// Compaction readahead above this limit does nothing before RocksDB 9.9.
std::optional<std::string> DeviceMaxSectorsKb(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  const std::string device =
      fmt::format("/sys/dev/block/{}:{}", major(status.st_dev), minor(status.st_dev));
  const auto own = ProcText(device + "/queue/max_sectors_kb", "");
  return own ? own : ProcText(device + "/../queue/max_sectors_kb", "");
}

}  // namespace

TextMap NamedOptions(const rocksdb::Options& options) {
  TextMap named;
  const rocksdb::ConfigOptions config;
  std::string text;
  Check(rocksdb::GetStringFromDBOptions(config, options, &text), "list its options");
  Flatten(text, "", named);
  Check(rocksdb::GetStringFromColumnFamilyOptions(config, options, &text), "list its options");
  Flatten(text, "", named);
  Flatten(options.table_factory->ToString(config), "table.", named);
  named.erase("table");  // The same as table_factory.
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

const Flag* GivenFlagFor(const Settings& settings, std::string_view option) {
  for (const Flag* flag : AllFlags()) {
    std::string_view sets = flag->option.substr(flag->option.starts_with("db.") ? 3 : 0);
    if (flag->name == "bloom_bits") sets = "table.filter_policy";
    if (flag->name == "min_level_to_compress") sets = "compression_per_level";
    if (sets == option && settings.Given(*flag)) return flag;
  }
  return nullptr;
}

std::string SuggestOptionName(const std::string& option_string, const TextMap& known) {
  std::vector<std::string> names;
  for (const auto& [name, value] : known) names.push_back(name);
  TextMap asked;
  Flatten(option_string, "", asked);
  for (const auto& [name, value] : asked) {
    if (known.contains(name)) continue;
    if (known.contains("table." + name)) {
      return fmt::format(" Table options go inside braces: block_based_table_factory={{{}={}}}.",
                         name, value);
    }
    return Suggest(name, names);
  }
  return "";
}

TextMap EffectiveOptions(rocksdb::DB& db, const Configuration& config, const Settings& settings) {
  const rocksdb::Options live = db.GetOptions();
  TextMap options = NamedOptions(live);
  if (!live.compression_per_level.empty()) options["compression"] = "(by level)";
  options["cache.type"] = config.cache ? ResolveCacheType(settings[flag::kCacheType]) : "none";
  if (config.cache) {
    for (const auto& [name, value] : CacheOptions(*config.cache)) options["cache." + name] = value;
  }
  for (const auto& [name, value] : DescribeReadOptions(config.read))
    options["read." + name] = value;
  options["write.sync"] = fmt::to_string(config.write.sync);
  options["write.disableWAL"] = fmt::to_string(config.write.disableWAL);
  if (const auto limit = DeviceMaxSectorsKb(db.GetName()))
    options["device.max_sectors_kb"] = *limit;
  return options;
}

std::vector<Warning> CorrectedOptions(rocksdb::DB& db, const Configuration& config,
                                      const Settings& settings) {
  const TextMap asked = NamedOptions({config.db, config.families[0].options});
  const TextMap live = NamedOptions(db.GetOptions());
  TextMap in_string;
  Flatten(settings[flag::kOptions], "", in_string);
  std::vector<Warning> warnings;
  for (const std::string& name : ChangedOptions(asked, live)) {
    if (GivenFlagFor(settings, name) == nullptr && !in_string.contains(name)) continue;
    warnings.push_back(
        {"option-corrected",
         fmt::format("RocksDB changed {} from {} to {}.", name, asked.at(name), live.at(name)),
         "Give a value that suits the other options, or leave it out."});
  }
  return warnings;
}

}  // namespace rocksbench::driver
