#pragma once

#include "driver/loop/benchmark.h"

namespace rocksbench::driver {

// One item of --benchmarks. As in db_bench, a fill wipes the database before its first run only.
struct ListedBenchmark {
  const Benchmark* benchmark;
  int warmups = 0;  // Runs that come first and count for nothing.
  int repeats = 1;
};

// Reads "fillseq,readrandom[-W1-X5]". Throws InputError.
std::vector<ListedBenchmark> ParseBenchmarkList(std::string_view text);

}  // namespace rocksbench::driver
