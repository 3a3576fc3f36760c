#include <rocksdb/cache.h>
#include <rocksdb/rate_limiter.h>
#if __has_include(<rocksdb/advanced_cache.h>)
#include <rocksdb/advanced_cache.h>
#endif

#include "base/text.h"
#include "driver/db/release.h"

// Declared here, so that a template can ask whether the release defines them.
namespace rocksdb {
struct HyperClockCacheOptions;
struct CompressedSecondaryCacheOptions;
struct TieredCacheOptions;

// An experiment of 7.x that no public header declares. Weak, so that other releases still link.
[[gnu::weak]] std::shared_ptr<Cache> NewFastLRUCache(size_t capacity, size_t entry_charge,
                                                     int shard_bits, bool strict,
                                                     CacheMetadataChargePolicy policy);
}  // namespace rocksdb

namespace rocksbench::driver {
namespace {

// The parameters only delay each question until it can be answered without an error.
template <class Clock = rocksdb::HyperClockCacheOptions>
constexpr bool kHasClock = requires { sizeof(Clock); };
template <class Lru = rocksdb::LRUCacheOptions>
constexpr bool kHasLowPool = requires { &Lru::low_pri_pool_ratio; };
template <class Family = rocksdb::ColumnFamilyOptions>
constexpr bool kHasBlobCache = requires { &Family::blob_cache; };
template <class Secondary = rocksdb::CompressedSecondaryCacheOptions>
constexpr bool kHasSecondary = requires { &Secondary::compression_type; };
template <class Secondary = rocksdb::CompressedSecondaryCacheOptions>
constexpr bool kHasSecondaryLevel = requires { &Secondary::compression_opts; };
template <class Secondary = rocksdb::CompressedSecondaryCacheOptions>
constexpr bool kHasSecondaryFormat = requires { &Secondary::compress_format_version; };
template <class Tiered = rocksdb::TieredCacheOptions>
constexpr bool kHasTiers =
    requires(Tiered options) { NewTieredCache(options), options.total_capacity; };
template <class Table = rocksdb::BlockBasedTableOptions>
constexpr bool kHasCharges = requires(Table options) {
  decltype(options.cache_usage_options.options_overrides)::key_type::kBlobCache;
};
template <class Table = rocksdb::BlockBasedTableOptions>
constexpr bool kHasCompressedBlocks = requires { &Table::block_cache_compressed; };
template <class Mode = rocksdb::RateLimiter::Mode>
constexpr bool kHasBurst = requires(Mode mode) { NewGenericRateLimiter(1, 1, 1, mode, false, 1); };

// For a while an entry charge of 0 gave a full-sized fixed table. The real one starts small.
template <class Clock = rocksdb::HyperClockCacheOptions>
bool ClockCacheGrows() {
  if constexpr (requires { &Clock::min_avg_entry_charge; }) {
    return Clock(4 << 20, 0, 0).MakeSharedCache()->GetTableAddressCount() < 4096;
  }
  return false;
}

template <class Lru>
void SetLruOptions(Lru& options, const CacheSpec& spec) {
  options.capacity = spec.capacity;
  options.num_shard_bits = spec.shard_bits;
  options.high_pri_pool_ratio = spec.high_priority_ratio;
  if constexpr (kHasLowPool<Lru>) options.low_pri_pool_ratio = spec.low_priority_ratio;
}

template <class Tiered = rocksdb::TieredCacheOptions>
std::shared_ptr<rocksdb::Cache> MakeTiers(auto& primary, const auto& secondary, int64_t policy) {
  std::shared_ptr<rocksdb::Cache> cache;
  if constexpr (kHasTiers<Tiered>) {
    Tiered tiers;
    using Type = decltype(tiers.cache_type);
    tiers.cache_type =
        requires { primary.high_pri_pool_ratio; } ? Type::kCacheTypeLRU : Type::kCacheTypeHCC;
    tiers.cache_opts = &primary;
    tiers.comp_cache_opts = secondary;
    tiers.total_capacity = primary.capacity + secondary.capacity;
    tiers.compressed_secondary_ratio =
        static_cast<double>(secondary.capacity) / tiers.total_capacity;
    tiers.adm_policy = static_cast<decltype(tiers.adm_policy)>(policy);
    cache = NewTieredCache(tiers);
  }
  if (!cache) throw Unsupported("this RocksDB makes no tiered cache with that tiered_adm_policy");
  return cache;
}

template <class Secondary = rocksdb::CompressedSecondaryCacheOptions>
std::shared_ptr<rocksdb::Cache> MakeStack(auto&& primary,
                                          const std::optional<SecondaryCacheSpec>& spec) {
  if constexpr (kHasSecondary<Secondary> && requires { primary.secondary_cache; }) {
    if (spec) {
      Secondary secondary;
      SetLruOptions(secondary, spec->lru);
      secondary.compression_type = spec->codec;
      if constexpr (kHasSecondaryLevel<Secondary>) {
        if (spec->level) secondary.compression_opts.level = static_cast<int>(*spec->level);
      }
      if constexpr (kHasSecondaryFormat<Secondary>) {
        if (spec->format_version) secondary.compress_format_version = *spec->format_version;
      }
      if (spec->tiered_policy) return MakeTiers(primary, secondary, *spec->tiered_policy);
      primary.secondary_cache = NewCompressedSecondaryCache(secondary);
    }
  } else if (spec) {
    RefuseAsMissing("a secondary cache under this cache_type");
  }
  if constexpr (requires { primary.MakeSharedCache(); }) {
    return primary.MakeSharedCache();
  } else {
    return NewLRUCache(primary);
  }
}

template <class Clock = rocksdb::HyperClockCacheOptions>
std::shared_ptr<rocksdb::Cache> MakeClockCache(const CacheSpec& spec,
                                               const std::optional<SecondaryCacheSpec>& secondary) {
  if constexpr (kHasClock<Clock>) {
    const bool automatic = ResolveCacheType(spec.type) == "auto_hyper_clock_cache";
    return MakeStack(Clock(spec.capacity, automatic ? 0 : spec.entry_charge, spec.shard_bits),
                     secondary);
  }
  RefuseAsMissing(spec.type);
}

}  // namespace

const Features& ReleaseFeatures() {
  static const Features features{.hyper_clock_cache = kHasClock<>,
                                 .auto_hyper_clock_cache = ClockCacheGrows(),
                                 .fast_lru_cache = &rocksdb::NewFastLRUCache != nullptr,
                                 .low_priority_pool = kHasLowPool<>,
                                 .blob_cache = kHasBlobCache<>,
                                 .secondary_cache = kHasSecondary<>,
                                 .secondary_cache_level = kHasSecondaryLevel<>,
                                 .secondary_cache_format_version = kHasSecondaryFormat<>,
                                 .tiered_cache = kHasTiers<>,
                                 .cache_charges = kHasCharges<>,
                                 .compressed_block_cache = kHasCompressedBlocks<>,
                                 .rate_limiter_burst = kHasBurst<>};
  return features;
}

std::string ResolveCacheType(const std::string& type) {
  if (type == "newest") {
    if (ClockCacheGrows()) return "auto_hyper_clock_cache";
    return kHasClock<> ? "fixed_hyper_clock_cache" : "lru_cache";
  }
  if (type != "hyper_clock_cache") return type;
  return ReleaseHas(1009) ? "auto_hyper_clock_cache" : "fixed_hyper_clock_cache";
}

std::shared_ptr<rocksdb::Cache> MakeCache(const CacheSpec& spec,
                                          const std::optional<SecondaryCacheSpec>& secondary) {
  if (spec.type == "fast_lru_cache") {
    if (secondary) RefuseAsMissing("a secondary cache under fast_lru_cache");
    return rocksdb::NewFastLRUCache(spec.capacity, spec.entry_charge, spec.shard_bits, false,
                                    rocksdb::kDefaultCacheMetadataChargePolicy);
  }
  if (ResolveCacheType(spec.type) != "lru_cache") return MakeClockCache(spec, secondary);
  rocksdb::LRUCacheOptions options;
  SetLruOptions(options, spec);
  return MakeStack(options, secondary);
}

size_t CacheUsage(const rocksdb::Cache& cache) { return cache.GetUsage(); }
size_t CacheCapacity(const rocksdb::Cache& cache) { return cache.GetCapacity(); }

rocksdb::Status CacheInsert(rocksdb::Cache& cache, const rocksdb::Slice& key, size_t charge) {
  return [&]<class Cache>(Cache& into) {
    if constexpr (requires { typename Cache::ObjectPtr; }) {
      static const typename Cache::CacheItemHelper nothing_to_free;
      return into.Insert(key, nullptr, &nothing_to_free, charge);
    } else {
      return into.Insert(key, nullptr, charge, [](const rocksdb::Slice&, void*) {});
    }
  }(cache);
}

bool CacheHolds(rocksdb::Cache& cache, const rocksdb::Slice& key) {
  rocksdb::Cache::Handle* entry = cache.Lookup(key);
  if (entry != nullptr) cache.Release(entry);
  return entry != nullptr;
}

TextMap CacheOptions(const rocksdb::Cache& cache) {
  TextMap options;
  for (const std::string& line : Split(cache.GetPrintableOptions(), '\n')) {
    const std::vector<std::string> pair = Split(line, ':');
    // A secondary cache's follow, under the same names.
    if (line.starts_with("secondary_cache")) break;
    if (pair.size() == 2) options.try_emplace(pair[0], pair[1]);
  }
  return options;
}

void SetBlobCache(rocksdb::ColumnFamilyOptions& options,
                  const std::shared_ptr<rocksdb::Cache>& cache) {
  [&]<class Family>(Family& family) {
    if constexpr (kHasBlobCache<Family>) family.blob_cache = cache;
  }(options);
}

void SetCompressedBlockCache(rocksdb::BlockBasedTableOptions& options,
                             const std::shared_ptr<rocksdb::Cache>& cache) {
  [&]<class Table>(Table& table) {
    if constexpr (kHasCompressedBlocks<Table>) table.block_cache_compressed = cache;
  }(options);
}

void SetCacheCharges(rocksdb::BlockBasedTableOptions& options, const CacheCharges& charges) {
  [&]<class Table>(Table& table) {
    if constexpr (kHasCharges<Table>) {
      auto& roles = table.cache_usage_options.options_overrides;
      using Role = typename std::remove_reference_t<decltype(roles)>::key_type;
      using Decision = decltype(table.cache_usage_options.options.charged);
      for (const auto& [role, charged] :
           {std::pair(Role::kCompressionDictionaryBuildingBuffer, charges.dictionary_buffers),
            std::pair(Role::kFilterConstruction, charges.filter_construction),
            std::pair(Role::kBlockBasedTableReader, charges.table_readers),
            std::pair(Role::kFileMetadata, charges.file_metadata),
            std::pair(Role::kBlobCache, charges.blob_cache)}) {
        roles[role].charged = charged ? Decision::kEnabled : Decision::kDisabled;
      }
    }
  }(options);
}

std::shared_ptr<rocksdb::RateLimiter> MakeRateLimiter(const RateLimiterSpec& spec) {
  constexpr int kFairness = 10;
  using enum rocksdb::RateLimiter::Mode;
  return std::shared_ptr<rocksdb::RateLimiter>([&]<class Mode>(Mode mode) {
    if constexpr (kHasBurst<Mode>) {
      return NewGenericRateLimiter(spec.bytes_per_second, spec.refill_micros, kFairness, mode,
                                   spec.auto_tuned, spec.burst_bytes);
    } else {
      return NewGenericRateLimiter(spec.bytes_per_second, spec.refill_micros, kFairness, mode,
                                   spec.auto_tuned);
    }
  }(spec.limits_reads ? kReadsOnly : kWritesOnly));
}

}  // namespace rocksbench::driver
