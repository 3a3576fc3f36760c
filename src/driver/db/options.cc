#include "driver/db/options.h"

#include <rocksdb/convenience.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/statistics.h>

#include <algorithm>
#include <unordered_map>

#include "driver/db/build_info.h"
#include "driver/db/option_names.h"
#include "driver/db/options_file.h"
#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

using OptionMap = std::unordered_map<std::string, std::string>;

void RequireAccepted(const rocksdb::Status& status, std::string_view what) {
  if (!status.ok()) throw InputError("RocksDB refuses {}: {}", what, status.ToString());
}

rocksdb::ConfigOptions StrictParsing() {
  rocksdb::ConfigOptions config;
  config.ignore_unsupported_options = false;
  config.input_strings_escaped = false;
  return config;
}

// The flags' values, by the struct that takes them.
struct FlagOptions {
  OptionMap db, family, table;
};

FlagOptions CollectFlagOptions(const Settings& settings) {
  const bool from_file = !settings[flag::kOptionsFile].empty();
  FlagOptions maps;
  for (const Flag* flag : AllFlags()) {
    if (flag->option.empty()) continue;
    const std::string value = settings.Text(*flag);
    if (value.empty() || (from_file && !settings.Given(*flag))) continue;
    const bool zero_keeps_default =
        flag->name.starts_with("universal_m") || flag->name == "universal_size_ratio";
    if (zero_keeps_default && value == "0") continue;
    std::string_view name = flag->option;
    OptionMap* map = name.starts_with("db.")      ? &maps.db
                     : name.starts_with("table.") ? &maps.table
                                                  : &maps.family;
    if (map != &maps.family) name.remove_prefix(name.find('.') + 1);
    (*map)[std::string(name)] = OptionValue(*flag, value);
  }
  if (maps.table.contains("partition_filters")) {
    const bool partitioned = settings[flag::kPartitionIndexAndFilters];
    maps.table["index_type"] = partitioned ? "kTwoLevelIndexSearch" : "kBinarySearch";
  }
  return maps;
}

std::shared_ptr<rocksdb::Cache> MakeBlockCache(const Settings& settings, size_t block_size) {
  CacheSpec spec{.capacity = static_cast<size_t>(settings[flag::kCacheSize])};
  if (spec.capacity == 0) return nullptr;
  spec.type = settings[flag::kCacheType];
  spec.shard_bits = settings[flag::kCacheNumshardbits];
  spec.entry_charge = block_size;
  if (spec.type == "lru_cache") {
    spec.high_priority_ratio = settings[flag::kCacheHighPriPoolRatio];
    spec.low_priority_ratio = settings[flag::kCacheLowPriPoolRatio];
    if (spec.high_priority_ratio + spec.low_priority_ratio > 1) {
      throw InputError(
          "cache_high_pri_pool_ratio and cache_low_pri_pool_ratio add up to more than 1; lower "
          "one");
    }
  }
  return MakeCache(spec);
}

void ApplyMinLevelToCompress(const Settings& settings, rocksdb::ColumnFamilyOptions& family) {
  const int64_t first_compressed = settings[flag::kMinLevelToCompress];
  if (first_compressed < 0) return;
  if (!settings[flag::kCompressionPerLevel].empty()) {
    throw InputError(
        "min_level_to_compress and compression_per_level both pick each level's codec; give only "
        "one");
  }
  family.compression_per_level.assign(family.num_levels, family.compression);
  std::fill_n(family.compression_per_level.begin(),
              std::min<int64_t>(first_compressed, family.num_levels), rocksdb::kNoCompression);
}

void ApplyTableFlags(const Settings& settings, const OptionMap& map,
                     std::shared_ptr<rocksdb::Cache>& cache, rocksdb::ColumnFamilyOptions& family) {
  const rocksdb::BlockBasedTableOptions* base = TableOptions(family);
  if (base == nullptr) throw InputError("only block-based tables are supported");
  rocksdb::BlockBasedTableOptions table;
  RequireAccepted(rocksdb::GetBlockBasedTableOptionsFromMap(StrictParsing(), *base, map, &table),
                  "a table flag");
  if (settings.Has(flag::kBloomBits) && settings[flag::kBloomBits] >= 0) {
    const double bits = settings[flag::kBloomBits];
    table.filter_policy.reset(bits > 0 ? rocksdb::NewBloomFilterPolicy(bits) : nullptr);
  }
  if (!cache) cache = MakeBlockCache(settings, table.block_size);
  table.block_cache = cache;
  table.no_block_cache = !cache;
  family.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
}

// The string comes last, but it may not overrule a flag that was given.
void ApplyOptionString(const Settings& settings, rocksdb::Options& options) {
  const std::string text = settings[flag::kOptions];
  if (text.empty()) return;
  const TextMap before = NamedOptions(options);
  const auto cache_before = TableOptions(options)->block_cache;
  const auto paths_before = std::tuple(options.wal_dir, options.db_log_dir);
  rocksdb::Options changed;
  const rocksdb::Status status =
      rocksdb::GetOptionsFromString(StrictParsing(), options, text, &changed);
  if (!status.ok()) {
    throw InputError("RocksDB {} refuses options: {}.{}", LibraryRelease(), status.ToString(),
                     SuggestOptionName(text, before));
  }
  options = changed;
  if (TableOptions(options) == nullptr) throw InputError("only block-based tables are supported");
  if (TableOptions(options)->block_cache != cache_before) {
    throw InputError("options sets the block cache; use cache_size and cache_type instead");
  }
  if (std::tuple(options.wal_dir, options.db_log_dir) != paths_before) {
    throw InputError("options may not name folders; use the flag wal_dir");
  }
  for (const std::string& name : ChangedOptions(before, NamedOptions(options))) {
    if (const Flag* flag = GivenFlagFor(settings, name)) {
      throw InputError("options sets {}, which the flag {} sets too; use the flag alone", name,
                       flag->name);
    }
  }
}

void RequireCodecs(const rocksdb::Options& options) {
  std::vector<rocksdb::CompressionType> used = options.compression_per_level;
  if (used.empty()) used.push_back(options.compression);
  used.push_back(options.bottommost_compression);
  used.push_back(options.blob_compression_type);
  const std::vector<rocksdb::CompressionType> built = rocksdb::GetSupportedCompressions();
  for (const rocksdb::CompressionType codec : used) {
    if (codec == rocksdb::kNoCompression || codec == rocksdb::kDisableCompressionOption ||
        std::ranges::find(built, codec) != built.end()) {
      continue;
    }
    std::string name;
    rocksdb::GetStringFromCompressionType(&name, codec);
    throw Unsupported(
        "this RocksDB was built without {}. Rebuild it with that codec, or pick another, such as "
        "compression_type=none.",
        name);
  }
}

void ApplyBlobCache(const Settings& settings, Configuration& config) {
  if (!settings[flag::kUseBlobCache]) return;
  const auto cache =
      settings[flag::kUseSharedBlockAndBlobCache]
          ? config.cache
          : MakeCache({.type = "lru_cache",
                       .capacity = static_cast<size_t>(settings[flag::kBlobCacheSize]),
                       .shard_bits = static_cast<int>(settings[flag::kBlobCacheNumshardbits])});
  for (auto& family : config.families) SetBlobCache(family.options, cache);
}

}  // namespace

const rocksdb::BlockBasedTableOptions* TableOptions(const rocksdb::ColumnFamilyOptions& options) {
  return options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
}

Configuration Configure(const Settings& settings) {
  Configuration config;
  if (const std::string file = settings[flag::kOptionsFile]; file.empty()) {
    config.families.emplace_back();
  } else {
    ReadOptionsFile(file, config.db, config.families);
  }
  const FlagOptions maps = CollectFlagOptions(settings);
  rocksdb::DBOptions db;
  RequireAccepted(rocksdb::GetDBOptionsFromMap(StrictParsing(), config.db, maps.db, &db),
                  "a database flag");
  for (rocksdb::ColumnFamilyDescriptor& descriptor : config.families) {
    rocksdb::ColumnFamilyOptions family;
    RequireAccepted(rocksdb::GetColumnFamilyOptionsFromMap(StrictParsing(), descriptor.options,
                                                           maps.family, &family),
                    "a flag");
    ApplyMinLevelToCompress(settings, family);
    ApplyTableFlags(settings, maps.table, config.cache, family);
    rocksdb::Options options(db, family);
    ApplyOptionString(settings, options);
    RequireCodecs(options);
    config.db = rocksdb::DBOptions(options);
    descriptor.options = rocksdb::ColumnFamilyOptions(options);
  }
  for (int64_t i = std::ssize(config.families); i < settings[flag::kNumColumnFamilies]; ++i) {
    config.families.emplace_back(fmt::format("column_family_name_{:06}", i),
                                 config.families[0].options);
  }
  ApplyBlobCache(settings, config);

  config.db.wal_dir = settings[flag::kWalDir];
  config.db.create_if_missing = true;
  config.db.create_missing_column_families = true;
  config.db.error_if_exists = false;
  if (settings[flag::kStatistics]) config.db.statistics = rocksdb::CreateDBStatistics();

  config.read = MakeReadOptions(settings[flag::kAsyncIo]);
  config.read.verify_checksums = settings[flag::kVerifyChecksum];
  config.read.total_order_seek = config.families[0].options.prefix_extractor != nullptr;
  config.write.sync = settings[flag::kSync];
  config.write.disableWAL = settings[flag::kDisableWal];
  if (config.write.sync && config.write.disableWAL) {
    throw InputError("sync=1 syncs the write-ahead log, which disable_wal=1 turns off; drop one");
  }
  return config;
}

}  // namespace rocksbench::driver
