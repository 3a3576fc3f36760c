#pragma once

#include <vector>

#include "driver/flags/settings.h"
#include "records/protocol.h"

namespace rocksbench {
struct Result;
}

namespace rocksbench::driver {

class SharedState;
class Worker;

// How a role's work goes over the databases of num_multi_db.
enum class Spread {
  kRefused,
  kRandom,      // Each call picks one.
  kRandomEach,  // The same, and the quota is for each database.
  kInTurn,      // The whole work on each, one after another.
};

// Threads that all run one workload.
struct Role {
  const char* name;      // The threads' name, which profiles show.
  void (*run)(Worker&);  // Drive<Workload>
  // Operations for each thread. Without one it runs until its workload ends or it is stopped.
  int64_t (*quota)(const Settings&) = nullptr;
  int threads = 0;     // 0 takes the flag.
  bool writes = true;  // Of a background role.
  Spread spread = Spread::kRefused;
};

// What share of its lookups a benchmark should find.
enum class Finds {
  kSome,        // More than none.
  kLoadedKeys,  // As many of the keys below num as the database's history explains.
  kNothing,
  kAnyShare,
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
  bool uses_up_data = false;   // So it has no steady state.
  Finds finds = Finds::kSome;

  // Each is optional.
  Settings (*adjust)(const Settings&) = nullptr;  // Overrules flags, even those that were given.
  void (*validate)(const Settings&) = nullptr;    // Throws InputError, before anything is opened.
  double (*write_share)(const Settings&) = nullptr;  // Of a mix's operations, from 0 to 1.
  void (*prepare)(SharedState&) = nullptr;           // Untimed, before the threads start.
  void (*check)(SharedState&) = nullptr;             // Untimed, at the end. Throws RunError.
  double (*data_bytes)(const Settings&) =
      nullptr;  // Before compression; num keys and values if unset.
  double (*seconds)(const Settings&) = nullptr;   // A rough running time, where no quota tells it.
  double (*own_rate)(const Settings&) = nullptr;  // Above 0 where it keeps a schedule of its own.
  void (*review)(SharedState&, Result&) = nullptr;  // Adds its own warnings and details.
};

const std::vector<Benchmark>& AllBenchmarks();
// The reason for each of db_bench's that the driver lacks.
const TextMap& BenchmarksLeftOut();

// Throws InputError when there is none: with the reason for one of db_bench's that is left out, and
// otherwise with the nearest spelling.
const Benchmark& FindBenchmark(std::string_view name);

double WriteShare(const Benchmark& benchmark, const Settings& settings);  // 1 unless it is a mix.
bool Writes(const Benchmark& benchmark, const Settings& settings);

int ThreadCount(const Role& role, const Settings& settings);

// The value of a flag such as reads, where -1 means num.
int64_t CountOrNum(const Settings& settings, Handle<int64_t> count);

}  // namespace rocksbench::driver
