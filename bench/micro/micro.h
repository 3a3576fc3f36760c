#pragma once

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>

#include "driver/db/store.h"

namespace rocksbench::micro {

using benchmark::State;
using driver::Settings;
namespace flag = driver::flag;

// What every microbenchmark may use. It outlives them all.
struct Environment {
  Settings settings;
  std::filesystem::path folder;                   // Empty at the start, and removed at the end.
  mutable std::unique_ptr<driver::Store> loaded;  // Made when it is first needed.
};

// Registers a microbenchmark, timed by the wall clock.
benchmark::internal::Benchmark* Add(const std::string& name,
                                    const std::function<void(State&)>& body);

// The same, once for each block size, which is its range(0).
void AddByBlockSize(const std::string& name, const std::function<void(State&)>& body);

void AddCacheBenchmarks(const Environment& environment);
void AddBlockBenchmarks(const Environment& environment);
void AddCodecBenchmarks(const Environment& environment);
void AddDatabaseBenchmarks(const Environment& environment);

}  // namespace rocksbench::micro
