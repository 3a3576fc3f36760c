#pragma once

#include "driver/db/database_folder.h"
#include "driver/db/store.h"
#include "driver/loop/benchmark.h"
#include "records/context.h"

namespace rocksbench::driver {

// The database that a sequence of benchmarks runs on.
class Session {
 public:
  // Opens and changes nothing. Throws InputError for a folder that may not be used.
  Session(const Settings& settings, rocksdb::Env* env);

  // As in db_bench, a fill leaves a database that was to be kept alone.
  bool Skips(const Benchmark& benchmark) const;
  // Opens the database if need be, and wipes it first where the benchmark starts empty. It is
  // opened anew between benchmarks with transactions and those without.
  Store& OpenFor(const Benchmark& benchmark);

  const std::filesystem::path& path() const { return folder_.path(); }

 private:
  Settings settings_;
  rocksdb::Env* env_;
  DatabaseFolder folder_;
  std::unique_ptr<Store> store_;
};

Context DescribeContext(const Store& store, const Settings& settings);

// Flags that were given, but that nothing has read.
std::vector<std::string> IgnoredFlags(const Settings& settings);

}  // namespace rocksbench::driver
