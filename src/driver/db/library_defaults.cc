#include "driver/db/library_defaults.h"

#include <rocksdb/cache.h>
#include <rocksdb/table.h>

#include "driver/db/release.h"

namespace rocksbench::driver {

bool TakesLibraryDefaults(const Settings& settings) {
  return settings[flag::kDefaults] == WordOf(Defaults::kLibrary);
}

const TextMap& LibraryCacheDefaults() {
  static const TextMap defaults = [] {
    // A table factory makes a block cache when it is given none.
    const std::unique_ptr<rocksdb::TableFactory> factory(rocksdb::NewBlockBasedTableFactory());
    const auto& cache = *factory->GetOptions<rocksdb::BlockBasedTableOptions>()->block_cache;
    const TextMap own = CacheOptions(cache);
    const auto lru_pool = own.find("high_pri_pool_ratio");
    const bool is_lru = lru_pool != own.end();
    const rocksdb::LRUCacheOptions lru;
    const std::string pool = fmt::to_string(lru.high_pri_pool_ratio);
    const std::string shard_bits = std::to_string(lru.num_shard_bits);
    return TextMap{{flag::kCacheType, is_lru ? "lru_cache" : "auto_hyper_clock_cache"},
                   {flag::kCacheSize, std::to_string(CacheCapacity(cache))},
                   {flag::kCacheHighPriPoolRatio, is_lru ? lru_pool->second : pool},
                   {flag::kCompressedSecondaryCacheHighPriPoolRatio, pool},
                   {flag::kCompressedSecondaryCacheNumshardbits, shard_bits},
                   {flag::kBlobCacheNumshardbits, shard_bits}};
  }();
  return defaults;
}

}  // namespace rocksbench::driver
