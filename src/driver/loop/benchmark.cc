#include "driver/loop/benchmark.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

// One line for each file in workloads/, which defines the function of that name.
#define ROCKSBENCH_WORKLOAD_FILES(FILE) \
  FILE(WriteBenchmarks)                 \
  FILE(ReadBenchmarks)                  \
  FILE(MixedBenchmarks)                 \
  FILE(InsertBenchmarks)                \
  FILE(SnapshotBenchmarks)              \
  FILE(TpcbBenchmarks)                  \
  FILE(StarJoinBenchmarks)              \
  FILE(ScanAggregateBenchmarks)         \
  FILE(ChecksumBenchmarks)              \
  FILE(ActionBenchmarks)

namespace rocksbench::driver {

#define ROCKSBENCH_DECLARE(function) std::vector<Benchmark> function();
ROCKSBENCH_WORKLOAD_FILES(ROCKSBENCH_DECLARE)

const std::vector<Benchmark>& AllBenchmarks() {
  static const std::vector<Benchmark> all = [] {
    std::vector<Benchmark> list;
#define ROCKSBENCH_APPEND(function) std::ranges::copy(function(), std::back_inserter(list));
    ROCKSBENCH_WORKLOAD_FILES(ROCKSBENCH_APPEND)
    for (Benchmark& benchmark : list)
      benchmark.info.writes = !benchmark.info.reads_only || !benchmark.background.empty();
    return list;
  }();
  return all;
}

const Benchmark& FindBenchmark(std::string_view name) {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : AllBenchmarks()) {
    if (benchmark.info.name == name) return benchmark;
    names.push_back(benchmark.info.name);
  }
  RefuseDriverName("benchmark", name, names);
}

int ThreadCount(const Role& role, const Settings& settings) {
  return role.threads > 0 ? role.threads : static_cast<int>(settings[flag::kThreads]);
}

int64_t CountOrNum(const Settings& settings, Handle<int64_t> count) {
  return settings[count] < 0 ? settings[flag::kNum] : settings[count];
}

}  // namespace rocksbench::driver
