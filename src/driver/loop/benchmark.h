#pragma once

#include <vector>

#include "driver/flags/settings.h"
#include "records/protocol.h"

namespace rocksbench::driver {

class SharedState;
class Worker;

// Threads that all run one workload.
struct Role {
  const char* name;      // The threads' name, which profiles show.
  void (*run)(Worker&);  // Drive<Workload>
  // Operations for each thread. Without one it runs until its workload ends or it is stopped.
  int64_t (*quota)(const Settings&) = nullptr;
  int threads = 0;  // 0 takes the flag.
};

struct Benchmark {
  BenchmarkInfo info;
  Role foreground;
  // These run until the foreground has ended. The first is reported as the writer.
  std::vector<Role> background;
  TextMap defaults;            // Replace the flag table's.
  bool single_action = false;  // One long call, whose latency says nothing more than its time.
  bool ascending = false;      // Each thread writes its keys in order.
  bool transactional = false;  // It needs the database opened for transactions.
  bool prints = false;         // What it prints stands in for the result line.

  // Each is optional.
  void (*validate)(const Settings&) = nullptr;  // Throws InputError, before anything is opened.
  void (*prepare)(SharedState&) = nullptr;      // Untimed, before the threads start.
  void (*check)(SharedState&) = nullptr;        // Untimed, at the end. Throws RunError.
  double (*data_bytes)(const Settings&) =
      nullptr;  // Before compression; num keys and values if unset.
  double (*seconds)(const Settings&) = nullptr;  // A rough running time, where no quota tells it.
};

const std::vector<Benchmark>& AllBenchmarks();

// Throws InputError, with the nearest spelling, when there is none.
const Benchmark& FindBenchmark(std::string_view name);

int ThreadCount(const Role& role, const Settings& settings);

// The value of a flag such as reads, where -1 means num.
int64_t CountOrNum(const Settings& settings, Handle<int64_t> count);

}  // namespace rocksbench::driver
