#include "driver/modes/validation.h"

#include <rocksdb/env.h>
#include <rocksdb/perf_level.h>

#include <set>

#include "base/error.h"
#include "driver/data/keys.h"
#include "driver/db/store.h"
#include "driver/probes/perf_control.h"

namespace rocksbench::driver {
namespace {

void RequireConsistentWorkload(const Settings& settings) {
  RequireDistinctKeys(settings);
  if (settings[flag::kPerfLevel] >= rocksdb::kOutOfBounds) {
    throw InputError("this release's highest perf_level is {}", rocksdb::kOutOfBounds - 1);
  }
  constexpr int64_t kUsualBlock = 4096;
  if (const int64_t cache = settings[flag::kCacheSize]; cache > 0 && cache <= kUsualBlock) {
    throw InputError(
        "cache_size={0} is in bytes, too few for a block. Give a unit, such as {0}MiB, or 0 for no "
        "cache.",
        cache);
  }
  if (settings[flag::kValueSizeMin] > settings[flag::kValueSizeMax]) {
    throw InputError("value_size_min is above value_size_max; lower it");
  }
  if (settings[flag::kRate] > 0 && settings[flag::kBenchmarkReadRateLimit] > 0) {
    throw InputError("rate and benchmark_read_rate_limit both set the pace; give only one");
  }
}

// Only RocksDB knows which of its options go together. It vets them before it makes a database's
// folder, so it is given one that cannot be made.
void RequireOpenable(const Settings& settings) {
  static std::set<std::string> accepted;
  std::string options;
  for (const FlagGroup& group : FlagGroups()) {
    for (const Flag& flag : group.flags) {
      if (group.describes_workload || flag.traits.managed) continue;
      options += settings.Text(flag) + '\n';
    }
  }
  if (accepted.contains(options)) return;

  // The plan may be meant for a larger machine than this one.
  const int64_t cache_size = std::min<int64_t>(settings[flag::kCacheSize], 1 << 20);
  try {
    const Store store(settings.With(flag::kCacheSize, cache_size)
                          .With(flag::kWalDir, "")
                          .With(flag::kNumColumnFamilies, 1),
                      "/dev/null/check", rocksdb::Env::Default());
  } catch (const RunError&) {
    // The options passed.
  }
  accepted.insert(options);
}

}  // namespace

void Validate(const Benchmark& benchmark, const Settings& settings) {
  const Settings own = settings.Unwatched().WithDefaults(benchmark.defaults);
  RequireConsistentWorkload(own);
  RequireOpenable(own);
  const PerfControl usable(own[flag::kPerfControl]);
  if (benchmark.validate != nullptr) benchmark.validate(own);
  if (benchmark.single_action && benchmark.info.measured && own[flag::kRate] > 0) {
    throw InputError("{} is one action, so it cannot run at a rate; drop rate",
                     benchmark.info.name);
  }
}

}  // namespace rocksbench::driver
