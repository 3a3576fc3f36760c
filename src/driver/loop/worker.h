#pragma once

#include <concepts>
#include <latch>

#include "driver/loop/benchmark.h"
#include "driver/loop/many_databases.h"
#include "driver/loop/pacer.h"
#include "driver/loop/read_sampler.h"
#include "driver/loop/shared_state.h"

namespace rocksbench::driver {

// What one timed call did.
struct Outcome {
  int64_t ops = 1;
  int64_t bytes = 0;
  int64_t lookups = 0;
  int64_t found = 0;
  int64_t moves = 0;  // Calls of an iterator's Next or Prev.
};

inline constexpr Outcome kNoWorkLeft{.ops = 0};

// The key in Result::details of the first thread's perf context, when perf_level asks for it.
inline constexpr std::string_view kPerfContextDetail = "perf_context";

// Holds the threads until all have made their workloads, and gives them one starting time.
struct StartLine {
  explicit StartLine(int threads) : ready(threads) {}
  std::latch ready;
  std::latch go{1};
  Nanos begin = 0;
  Nanos duration = 0;  // Of the foreground; 0 means that its quota decides.
};

// One thread of a benchmark. Only that thread writes here, so no counter is shared.
class alignas(64) Worker {
 public:
  Worker(SharedState& shared, StartLine& line, const Role& role, bool foreground, int index);
  // What a workload sees that this thread runs on another database. It never runs itself.
  std::unique_ptr<Worker> StandInOn(Store& other, uint64_t own_seed) const;

  SharedState& shared;
  Store& store;
  const Settings& settings;
  const Role& role;
  const bool foreground;
  const int index;    // Among the role's threads,
  const int threads;  // which are this many.
  const uint64_t seed;
  Pacer pacer;
  int64_t perf_level;  // As the flag means it. A workload may change it when it is made.

  // The thread's whole life. Catches what the workload throws, and stops the benchmark.
  void Run();
  // The timed loop. One clock reading ends an operation and starts the next.
  template <class Workload>
  void Loop(Workload& workload);

  // Readable at any time.
  OwnedCounter ops;
  LatencyRecorder latency;
  // A workload with several kinds of operation adds each kind when it is made.
  std::map<std::string_view, LatencyRecorder> latency_by_kind;
  // Until the thread is joined. RocksDB keeps this count for each thread, whatever the perf level.
  int64_t FileBytesRead() const {
    return file_bytes_read_ ? std::atomic_ref(*file_bytes_read_).load(std::memory_order_relaxed)
                            : 0;
  }

  // Readable once the thread has ended.
  Outcome total{.ops = 0};
  Nanos ended = 0;
  ReadStats reads;
  int64_t file_bytes_written = 0;  // A foreground thread writes no file but the WAL.
  std::exception_ptr failure;

 private:
  Worker(SharedState& shared, Store& store, StartLine& line, const Role& role, bool foreground,
         int index, uint64_t seed);

  // Waits for the start, and returns its time.
  Nanos Begin();
  void End(Outcome sum, Nanos now);

  StartLine& line_;
  ReadSampler sampler_;
  uint64_t* file_bytes_read_ = nullptr;
  bool arrived_ = false;
  int64_t quota_ = INT64_MAX;
  Nanos deadline_ = kNever;
};

template <class Workload>
void Worker::Loop(Workload& workload) {
  Nanos start = Begin();
  const bool paced = pacer.active();
  const int64_t quota = quota_;
  const Nanos deadline = deadline_;
  const std::atomic<bool>& stopping = shared.stopping;
  Outcome sum{.ops = 0};
  // One comparison serves both the quota and the sampler.
  for (int64_t checkpoint = 0;;) {
    if (sum.ops >= checkpoint) [[unlikely]] {
      if (sum.ops >= quota) break;
      if (sum.ops >= sampler_.due()) sampler_.Turn(sum.ops, sum.moves);
      checkpoint = std::min(quota, sampler_.due());
    }
    if constexpr (requires { workload.Fetch(); }) {
      if (workload.Fetch()) start = Clock::Now();
    }
    if (paced) [[unlikely]]
      start = pacer.Wait(start, deadline);
    if constexpr (requires { workload.Await(); }) {
      if (workload.Await()) start = Clock::Now();
    }
    if (start >= deadline || stopping.load(std::memory_order_relaxed)) break;
    const Outcome outcome = workload.Step();
    if (outcome.ops == 0) break;
    Nanos end = Clock::Now();
    if (paced) [[unlikely]]
      pacer.Finish(outcome.ops, start, end);
    latency.Add(end - start);
    if constexpr (requires { workload.Record(end - start); }) workload.Record(end - start);
    sum = {sum.ops + outcome.ops, sum.bytes + outcome.bytes, sum.lookups + outcome.lookups,
           sum.found + outcome.found, sum.moves + outcome.moves};
    ops.Set(sum.ops);
    start = end;
  }
  End(sum, start);
}

// A workload is made on its own thread, outside the timed phase. Step() is one timed call. One
// that depends on another thread may also have Await(), which runs before each call and returns
// whether it waited; the wait is not latency. Fetch() is the same, but runs before the pacer waits,
// and so may set the call's time. Record(latency), where it exists, follows each call.
template <class T>
concept Workload = std::constructible_from<T, Worker&> && requires(T workload) {
  { workload.Step() } -> std::same_as<Outcome>;
};

template <Workload T>
void Drive(Worker& worker) {
  if (worker.store.Databases().size() > 1) {
    return DriveManyDatabases(worker, [](Worker& stand_in) -> StepCall {
      return [workload = std::make_shared<T>(stand_in)] { return workload->Step(); };
    });
  }
  T workload(worker);
  worker.Loop(workload);
}

// Keeps the cost of features that few commands use out of the plain workload's loop.
template <Workload Plain, Workload Featured>
void DriveEither(Worker& worker) {
  Featured::Asked(worker) ? Drive<Featured>(worker) : Drive<Plain>(worker);
}

}  // namespace rocksbench::driver
