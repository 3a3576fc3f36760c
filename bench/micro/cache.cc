#include <algorithm>
#include <bit>
#include <thread>
#include <utility>

#include "driver/data/key_chooser.h"
#include "driver/db/release.h"
#include "driver/db/status.h"
#include "micro.h"

namespace rocksbench::micro {
namespace {

constexpr size_t kEntryCharge = 4096;

// Sixteen bytes, as RocksDB's own block keys are and HyperClockCache demands.
struct CacheKey {
  explicit CacheKey(uint64_t number) : words{0x726F636B73, number} {}
  rocksdb::Slice bytes() const {
    return {reinterpret_cast<const char*>(words.data()), sizeof words};
  }

  std::array<uint64_t, 2> words;
};

// One cache for all the threads of a run. The first makes it; the timed loop starts and ends with
// a barrier, so the others may use it only inside that loop.
class SharedCache {
 public:
  SharedCache(const State& state, const Settings& settings, const std::string& type,
              uint64_t entries)
      : owner_(state.thread_index() == 0) {
    if (!owner_) return;
    cache_ =
        driver::MakeCache({.type = type,
                           .capacity = static_cast<size_t>(settings[flag::kCacheSize]),
                           .shard_bits = std::countr_zero(static_cast<uint64_t>(state.range(0))),
                           .entry_charge = kEntryCharge});
    for (uint64_t number = 0; number < entries; ++number) Insert(number);
  }
  ~SharedCache() {
    if (owner_) cache_.reset();
  }

  static void Insert(uint64_t number) {
    driver::Check(driver::CacheInsert(*cache_, CacheKey(number).bytes(), kEntryCharge),
                  "cache a block");
  }
  static bool Holds(uint64_t number) {
    return driver::CacheHolds(*cache_, CacheKey(number).bytes());
  }

 private:
  static inline std::shared_ptr<rocksdb::Cache> cache_;
  bool owner_;
};

uint64_t EntriesThatFit(const Settings& settings) {
  return settings[flag::kCacheSize] / kEntryCharge;
}

void LookUp(State& state, const Settings& settings, const std::string& type) {
  // A quarter full, so that no shard overflows.
  const uint64_t entries = std::max<uint64_t>(1, EntriesThatFit(settings) / 4);
  const SharedCache cache(state, settings, type, entries);
  driver::KeyChooser keys(settings, entries, state.thread_index());
  int64_t hits = 0;
  for ([[maybe_unused]] auto _ : state) hits += SharedCache::Holds(keys.Next()) ? 1 : 0;
  state.SetItemsProcessed(state.iterations());
  state.counters["hit_ratio"] = {static_cast<double>(hits), benchmark::Counter::kAvgIterations};
}

// Every key is new and the cache is full, so each insert evicts.
void InsertAndEvict(State& state, const Settings& settings, const std::string& type) {
  const uint64_t entries = 2 * EntriesThatFit(settings);
  const SharedCache cache(state, settings, type, entries);
  uint64_t number = entries + state.thread_index();
  for ([[maybe_unused]] auto _ : state)
    SharedCache::Insert(std::exchange(number, number + state.threads()));
  state.SetItemsProcessed(state.iterations());
}

bool ReleaseHasCache(std::string_view type) {
  const auto& choices = driver::FindFlag("cache_type").type.choices;
  return std::ranges::find(choices, type, &driver::Choice::name)->supported;
}

}  // namespace

void AddCacheBenchmarks(const Environment& environment) {
  const int cores = static_cast<int>(std::max(2U, std::thread::hardware_concurrency()));
  for (const auto& [operation, body] :
       {std::pair("cache_lookup", &LookUp), std::pair("cache_insert", &InsertAndEvict)}) {
    for (const auto& [name, type] :
         {std::pair("lru", "lru_cache"), std::pair("clock", "fixed_hyper_clock_cache"),
          std::pair("auto_clock", "auto_hyper_clock_cache")}) {
      if (!ReleaseHasCache(type)) continue;
      auto* added = Add(fmt::format("{}/{}", operation, name),
                        [&environment, body = body, type = type](State& state) {
                          body(state, environment.settings, type);
                        });
      added->ArgName("shards")->Arg(1)->Arg(8)->Arg(64)->Threads(1)->Threads(2);
      if (cores > 2) added->Threads(cores);
    }
  }
}

}  // namespace rocksbench::micro
