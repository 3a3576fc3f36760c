#pragma once

#include <filesystem>

#include "driver/db/store.h"
#include "driver/loop/benchmark.h"
#include "driver/loop/histogram.h"
#include "records/warning.h"

// db_bench's lines. benchmark.sh reads them by prefix and position, so whatever is new has a
// prefix of its own.
namespace rocksbench::driver {

void PrintHeader(const Settings& settings, const std::filesystem::path& database);
void PrintResult(const Result& result);
void PrintHistogram(const Benchmark& benchmark, const Histogram& histogram);
void PrintWarning(const Warning& warning);

// rocksdb.stats for each column family.
void PrintStats(const Store& store);

// The lines that benchmark.sh looks for in `stats`, where this release words them differently.
std::string LinesForBenchmarkScript(const std::string& stats);

}  // namespace rocksbench::driver
