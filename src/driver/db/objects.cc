#include "driver/db/objects.h"

#include <rocksdb/cache.h>
#include <rocksdb/rate_limiter.h>
#include <rocksdb/statistics.h>
#include <rocksdb/utilities/sim_cache.h>
#include <rocksdb/write_buffer_manager.h>

#include <algorithm>

#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

// Reads a flag for an object, and records it under the flag's own name.
template <class T>
T Recorded(const Settings& settings, Handle<T> flag, Configuration& config) {
  T value = settings[flag];
  config.objects[flag] = fmt::to_string(value);
  return value;
}

void RequireRatios(const CacheSpec& spec, std::string_view prefix) {
  if (spec.high_priority_ratio + spec.low_priority_ratio <= 1) return;
  throw InputError(
      "{0}_high_pri_pool_ratio and {0}_low_pri_pool_ratio add up to more than 1; lower one",
      prefix);
}

void DescribeCache(const std::string& prefix, const rocksdb::Cache& cache, Configuration& config) {
  for (const auto& [name, value] : CacheOptions(cache)) config.objects[prefix + name] = value;
}

std::optional<SecondaryCacheSpec> SecondaryCacheOf(const Settings& settings,
                                                   Configuration& config) {
  using namespace flag;
  const auto take = [&](auto flag) { return Recorded(settings, flag, config); };
  if (!take(kUseCompressedSecondaryCache)) return {};
  SecondaryCacheSpec spec{
      .lru = {.capacity = static_cast<size_t>(take(kCompressedSecondaryCacheSize)),
              .shard_bits = static_cast<int>(take(kCompressedSecondaryCacheNumshardbits)),
              .high_priority_ratio = take(kCompressedSecondaryCacheHighPriPoolRatio),
              .low_priority_ratio = take(kCompressedSecondaryCacheLowPriPoolRatio)},
      .codec = CodecNamed(take(kCompressedSecondaryCacheCompressionType))};
  RequireRatios(spec.lru, "compressed_secondary_cache");
  RequireCodec(spec.codec);
  if (settings.Has(kCompressedSecondaryCacheCompressionLevel))
    spec.level = take(kCompressedSecondaryCacheCompressionLevel);
  if (settings.Has(kCompressedSecondaryCacheCompressFormatVersion))
    spec.format_version = take(kCompressedSecondaryCacheCompressFormatVersion);
  const bool tiered = settings[kUseTieredCache];
  if (settings[kUseTieredVolatileCache] || tiered) {
    spec.tiered_policy = ChoiceNumber(FindFlag(kTieredAdmPolicy.name), take(kTieredAdmPolicy));
  }
  config.objects[kUseTieredCache] = fmt::to_string(spec.tiered_policy.has_value());
  return spec;
}

void MakeBlockCache(const Settings& settings, size_t block_size, Configuration& config) {
  config.objects["cache.type"] = "none";
  if (settings[flag::kCacheSize] <= 0) return;
  CacheSpec spec{.type = settings[flag::kCacheType],
                 .capacity = static_cast<size_t>(settings[flag::kCacheSize]),
                 .shard_bits = static_cast<int>(settings[flag::kCacheNumshardbits]),
                 .entry_charge = block_size};
  if (ResolveCacheType(spec.type) == "lru_cache") {
    spec.high_priority_ratio = settings[flag::kCacheHighPriPoolRatio];
    spec.low_priority_ratio = settings[flag::kCacheLowPriPoolRatio];
    RequireRatios(spec, "cache");
  }
  config.cache = MakeCache(spec, SecondaryCacheOf(settings, config));
  config.objects["cache.type"] = ResolveCacheType(spec.type);
  DescribeCache("cache.", *config.cache, config);
  if (const int64_t simulated = Recorded(settings, flag::kSimcacheSize, config); simulated >= 0)
    config.cache = rocksdb::NewSimCache(config.cache, simulated, std::max(0, spec.shard_bits));
}

std::shared_ptr<rocksdb::Cache> MakeLruCache(int64_t capacity, int64_t shard_bits) {
  return capacity > 0 ? rocksdb::NewLRUCache(capacity, static_cast<int>(shard_bits)) : nullptr;
}

void AddTableCaches(const Settings& settings, Configuration& config) {
  const auto first = std::ranges::find_if(
      config.families, [](const auto& family) { return TableOptions(family.options) != nullptr; });
  if (first == config.families.end()) {
    config.objects["cache.type"] = "none";
    return;
  }
  MakeBlockCache(settings, TableOptions(first->options)->block_size, config);
  const auto take = [&](auto flag) { return Recorded(settings, flag, config); };
  const CacheCharges charges{
      .dictionary_buffers = take(flag::kChargeCompressionDictionaryBuildingBuffer),
      .filter_construction = take(flag::kChargeFilterConstruction),
      .table_readers = take(flag::kChargeTableReader),
      .file_metadata = take(flag::kChargeFileMetadata),
      .blob_cache = take(flag::kChargeBlobCache)};
  const auto compressed = ReleaseFeatures().compressed_block_cache
                              ? MakeLruCache(take(flag::kCompressedCacheSize), -1)
                              : nullptr;
  for (auto& family : config.families) {
    if (TableOptions(family.options) == nullptr) continue;
    rocksdb::BlockBasedTableOptions table = *TableOptions(family.options);
    table.block_cache = config.cache;
    table.no_block_cache = !config.cache;
    SetCacheCharges(table, charges);
    SetCompressedBlockCache(table, compressed);
    family.options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  }
}

void AddBlobCache(const Settings& settings, Configuration& config) {
  if (!Recorded(settings, flag::kUseBlobCache, config)) return;
  std::shared_ptr<rocksdb::Cache> cache = config.cache;
  if (!Recorded(settings, flag::kUseSharedBlockAndBlobCache, config)) {
    cache = MakeLruCache(Recorded(settings, flag::kBlobCacheSize, config),
                         Recorded(settings, flag::kBlobCacheNumshardbits, config));
  }
  for (auto& family : config.families) SetBlobCache(family.options, cache);
}

void AddRowCache(const Settings& settings, Configuration& config) {
  const int64_t size = Recorded(settings, flag::kRowCacheSize, config);
  if (size == 0) return;
  const int64_t shard_bits = settings[flag::kCacheNumshardbits];
  config.db.row_cache = MakeLruCache(size, shard_bits > 0 ? shard_bits : -1);
}

// As in db_bench, a limit on all memtables also charges them to the block cache.
void AddWriteBufferManager(const Settings& settings, Configuration& config) {
  const int64_t size = settings[flag::kDbWriteBufferSize];
  if (settings.Given(flag::kDbWriteBufferSize)) config.db.db_write_buffer_size = 0;
  const bool charged = settings[flag::kCostWriteBufferToCache] || size > 0;
  const size_t limit = size > 0 ? size : config.db.db_write_buffer_size;
  if (charged)
    config.db.write_buffer_manager =
        std::make_shared<rocksdb::WriteBufferManager>(limit, config.cache);
  config.objects["write_buffer_manager.size"] = std::to_string(limit);
  config.objects[flag::kCostWriteBufferToCache] = fmt::to_string(charged && config.cache);
}

void AddRateLimiter(const Settings& settings, Configuration& config) {
  const auto take = [&](auto flag) { return Recorded(settings, flag, config); };
  if (config.db.rate_limiter) {
    if (settings.Given(flag::kRateLimiterBytesPerSec))
      throw InputError(
          "options and rate_limiter_bytes_per_sec both set a rate limiter; use the flag alone");
    config.objects[flag::kRateLimiterBytesPerSec] =
        std::to_string(config.db.rate_limiter->GetBytesPerSecond());
  } else if (const int64_t rate = take(flag::kRateLimiterBytesPerSec); rate > 0) {
    config.db.rate_limiter =
        MakeRateLimiter({.bytes_per_second = rate,
                         .refill_micros = take(flag::kRateLimiterRefillPeriodUs),
                         .limits_reads = take(flag::kRateLimitBgReads),
                         .auto_tuned = take(flag::kRateLimiterAutoTuned),
                         .burst_bytes = take(flag::kRateLimiterSingleBurstBytes)});
  }
}

void AddStatistics(const Settings& settings, Configuration& config) {
  if (!Recorded(settings, flag::kStatistics, config)) return;
  // As in db_bench, they go on counting when a fill opens the database anew.
  static const std::shared_ptr<rocksdb::Statistics> statistics = rocksdb::CreateDBStatistics();
  config.db.statistics = statistics;
  config.db.statistics->set_stats_level(static_cast<rocksdb::StatsLevel>(ChoiceNumber(
      FindFlag(flag::kStatsLevel.name), Recorded(settings, flag::kStatsLevel, config))));
}

}  // namespace

void AddObjects(const Settings& settings, Configuration& config) {
  AddTableCaches(settings, config);
  AddBlobCache(settings, config);
  AddRowCache(settings, config);
  AddWriteBufferManager(settings, config);
  AddRateLimiter(settings, config);
  AddStatistics(settings, config);
}

void PrepareThreadPools(const Settings& settings, Configuration& config) {
  rocksdb::Env& env = *config.db.env;
  using enum rocksdb::Env::Priority;
  for (const auto& [flag, pool] :
       {std::pair(flag::kNumHighPriThreads, HIGH), std::pair(flag::kNumLowPriThreads, LOW),
        std::pair(flag::kNumBottomPriThreads, BOTTOM)}) {
    const int64_t threads = Recorded(settings, flag, config);
    if (threads > 0) env.SetBackgroundThreads(static_cast<int>(threads), pool);
  }
  for (const auto pool : {LOW, HIGH}) {
    if (Recorded(settings, flag::kEnableIoPrio, config)) env.LowerThreadPoolIOPriority(pool);
    if (Recorded(settings, flag::kEnableCpuPrio, config)) env.LowerThreadPoolCPUPriority(pool);
  }
}

}  // namespace rocksbench::driver
