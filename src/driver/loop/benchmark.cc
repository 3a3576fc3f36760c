#include "driver/loop/benchmark.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

// One line for each file in workloads/, which defines the function of that name.
#define ROCKSBENCH_WORKLOAD_FILES(FILE) \
  FILE(WriteBenchmarks)                 \
  FILE(ReadBenchmarks)                  \
  FILE(ScanBenchmarks)                  \
  FILE(MixedBenchmarks)                 \
  FILE(DeterministicFillBenchmarks)     \
  FILE(ReplacementBenchmarks)           \
  FILE(TransactionBenchmarks)           \
  FILE(OwnMixBenchmarks)                \
  FILE(MixGraphBenchmarks)              \
  FILE(ReplayBenchmarks)                \
  FILE(InsertBenchmarks)                \
  FILE(SnapshotBenchmarks)              \
  FILE(TpcbBenchmarks)                  \
  FILE(StarJoinBenchmarks)              \
  FILE(ScanAggregateBenchmarks)         \
  FILE(ChecksumBenchmarks)              \
  FILE(CodecBenchmarks)                 \
  FILE(BackupBenchmarks)                \
  FILE(ActionBenchmarks)

namespace rocksbench::driver {

#define ROCKSBENCH_DECLARE(function) std::vector<Benchmark> function();
ROCKSBENCH_WORKLOAD_FILES(ROCKSBENCH_DECLARE)

namespace {

// Loads, single actions and the steps of a fixed sequence have no steady state.
std::string UsualAger(const Benchmark& benchmark) {
  const BenchmarkInfo& info = benchmark.info;
  if (info.needs.empty() || !info.provides.empty() || benchmark.single_action) return "";
  if (!info.reads_only) return info.timed ? info.name : "";
  return info.needs == "fillseq" ? "overwrite" : "";
}

}  // namespace

const std::vector<Benchmark>& AllBenchmarks() {
  static const std::vector<Benchmark> all = [] {
    std::vector<Benchmark> list;
#define ROCKSBENCH_APPEND(function) std::ranges::copy(function(), std::back_inserter(list));
    ROCKSBENCH_WORKLOAD_FILES(ROCKSBENCH_APPEND)
    for (Benchmark& benchmark : list) {
      BenchmarkInfo& info = benchmark.info;
      info.writes = !info.reads_only || std::ranges::any_of(benchmark.background, &Role::writes);
      if (info.aged_by.empty() && !benchmark.uses_up_data) info.aged_by = UsualAger(benchmark);
    }
    return list;
  }();
  return all;
}

const TextMap& BenchmarksLeftOut() {
  constexpr const char* kFolly = "it needs a RocksDB that is built with Folly's coroutines";
  constexpr const char* kEntities = "wide columns are not covered yet";
  static const TextMap reasons = {
      {"acquireload", "it times an atomic load and nothing of RocksDB"},
      {"cache_report_problems", "it only writes a cache's diagnostics to the LOG"},
      {"compressreject", "it times one internal path of the compressor; use compress"},
      {"fillanddeleteuniquerandom",
       "its delayed deletes are not covered; use filluniquerandom and deleterandom"},
      {"fillembeddedblob", "embedded blobs are not covered yet"},
      {"fillembeddedentity", kEntities},
      {"getmergeoperands", "it is a demonstration with no result; use readrandomoperands"},
      {"ingestexternalfile", "ingestion is not covered yet"},
      {"multireadentity", kEntities},
      {"multireadrandomcoroutine", kFolly},
      {"multiscanrandom", "its random ranges are not covered; use multiscan"},
      {"openandcompact", "remote compaction is not covered yet"},
      {"readrandomcoroutine", kFolly},
      {"readrandomentity", kEntities},
      {"stats_history", "it only prints old statistics; use statistics=1"},
      {"timeseries", "its emulated clock and expiry are not covered"},
      {"verify", "it compares two databases and measures nothing; use ldb"},
  };
  return reasons;
}

const Benchmark& FindBenchmark(std::string_view name) {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : AllBenchmarks()) {
    if (benchmark.info.name == name) return benchmark;
    names.push_back(benchmark.info.name);
  }
  for (const auto& [left_out, reason] : BenchmarksLeftOut()) {
    if (left_out == name)
      throw InputError("db_bench's benchmark {} is left out: {}.", name, reason);
  }
  RefuseDriverName("benchmark", name, names);
}

double WriteShare(const Benchmark& benchmark, const Settings& settings) {
  return benchmark.write_share != nullptr ? benchmark.write_share(settings.Unwatched()) : 1;
}

bool Writes(const Benchmark& benchmark, const Settings& settings) {
  return benchmark.info.writes && WriteShare(benchmark, settings) > 0;
}

int ThreadCount(const Role& role, const Settings& settings) {
  return role.threads > 0 ? role.threads : static_cast<int>(settings[flag::kThreads]);
}

int64_t CountOrNum(const Settings& settings, Handle<int64_t> count) {
  return settings[count] < 0 ? settings[flag::kNum] : settings[count];
}

}  // namespace rocksbench::driver
