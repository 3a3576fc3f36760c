#include "driver/modes/validation.h"

#include <rocksdb/perf_level.h>

#include <set>

#include "base/error.h"
#include "driver/data/keys.h"
#include "driver/db/options.h"
#include "driver/db/release.h"
#include "driver/db/status.h"
#include "driver/loop/many_databases.h"
#include "driver/modes/benchmark_list.h"
#include "driver/probes/perf_control.h"

namespace rocksbench::driver {
namespace {

void RequireConsistentWorkload(const Settings& settings) {
  RequireDistinctKeys(settings);
  if (settings[flag::kPerfLevel] >= rocksdb::kOutOfBounds) {
    throw InputError("this release's highest perf_level is {}", rocksdb::kOutOfBounds - 1);
  }
  if (settings[flag::kPrefixSize] > settings[flag::kKeySize] && !settings.Given(flag::kKeySample))
    throw InputError("prefix_size is above key_size, so no key would have a prefix; lower it");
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

void RequireOneWayOfOpening(const Benchmark& benchmark, const Settings& settings) {
  if (!settings[flag::kReadonly]) return;
  if (settings[flag::kTransactionDb] || settings[flag::kOptimisticTransactionDb] ||
      benchmark.transactional)
    throw InputError("transactions need a database that can be written; drop readonly");
  const bool skipped = benchmark.info.starts_empty && settings[flag::kUseExistingDb];
  if (benchmark.info.measured && benchmark.info.writes && !skipped)
    throw InputError("{} writes, so it cannot run with readonly", benchmark.info.name);
}

// Only RocksDB knows which of its options go together. It vets them before it makes a database's
// folder, so it is given one that cannot be made.
void RequireOpenable(const Settings& settings) {
  static std::set<std::string> accepted;
  const Configuration& config = PlannedConfiguration(settings);
  // A load and the steps after it need one vetting, and so do caches of all sizes.
  const std::string key = WithTinyCache(settings).Key(
      [](const Flag& flag) { return flag.traits.shapes_files || flag.traits.needed_by_load; });
  if (accepted.contains(key)) return;
  std::vector<rocksdb::ColumnFamilyHandle*> handles;
  std::unique_ptr<rocksdb::DB> db;
  RequireOptionsAccepted(OpenDb(config.db, "/dev/null/check", config.families, handles, db));
  accepted.insert(key);
}

}  // namespace

void RequireTraceIsReplayed(const Settings& command) {
  if (!command.Unwatched().Has(flag::kTraceFile)) return;
  for (const ListedBenchmark& listed : ParseBenchmarkList(command[flag::kBenchmarks])) {
    if (listed.benchmark->info.name == "replay") return;
  }
  throw InputError(
      "only replay takes trace_file: the driver writes no traces. Record one with db_bench or "
      "DB::StartTrace.");
}

void Validate(const Benchmark& benchmark, const Settings& settings) {
  const Settings own = settings.Unwatched().WithDefaults(benchmark.defaults);
  RequireConsistentWorkload(own);
  RequireOneWayOfOpening(benchmark, own);
  RequireSpreadable(benchmark, own);
  RequireOpenable(own);
  const PerfControl usable(own[flag::kPerfControl]);
  if (benchmark.validate != nullptr) benchmark.validate(own);
  if (benchmark.single_action && benchmark.info.measured && own[flag::kRate] > 0) {
    throw InputError("{} is one action, so it cannot run at a rate; drop rate",
                     benchmark.info.name);
  }
}

}  // namespace rocksbench::driver
