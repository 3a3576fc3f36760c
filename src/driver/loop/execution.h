#pragma once

#include "driver/loop/drift.h"
#include "driver/loop/evictor.h"
#include "driver/loop/thread_group.h"
#include "driver/loop/timeline.h"
#include "driver/probes/perf_control.h"
#include "driver/probes/process_probe.h"
#include "records/protocol.h"

namespace rocksbench::driver {

// Shares the machine with other processes.
class Turns {
 public:
  virtual ~Turns() = default;
  virtual Nanos end() const = 0;  // Of this turn, by Clock.
  // Returns when the next turn begins. The clock stands still until then.
  virtual void Yield(TurnEnd why) = 0;
};

// How long a benchmark's threads go on.
enum class Length { kAsFlagsSay, kUntilStopped };

// One run of one benchmark. Run() takes it from start to end; the steady state's methods take it
// through the smaller steps instead.
class Execution {
 public:
  // Prepares and warms up, but measures nothing yet. `position` is the benchmark's place in its
  // sequence, so that a repeated one draws other keys.
  Execution(Store& store, const Benchmark& benchmark, const Settings& settings, int position,
            Timeline::Sink sink, Length length = Length::kAsFlagsSay);

  void Run(Turns* turns = nullptr);

  void Start(Turns* turns);
  // Lets the threads run. Returns false once the foreground has ended.
  bool Pass(Nanos time);
  void AwaitOtherArms();
  // Ends the threads. Time then counts for nothing until Prepare() and Go() bring new ones.
  void Stop();
  void WarmUp();
  void Prepare(Length length);
  void Go();
  // What came before is no part of the result.
  void BeginMeasuring(Phase phase);
  Totals Read() const;  // Since the start.
  Totals Measured() const { return Read().Since(base_); }

  // Collects the figures and checks the data. `estimate` stands in for what was measured, where
  // parts of that weigh more than others. Throws RunError.
  Result Finish(const std::optional<Totals>& estimate = {});

  const Benchmark& benchmark() const { return benchmark_; }
  const Settings& settings() const { return settings_; }
  Store& store() const { return store_; }
  SharedState& shared() { return *shared_; }
  const ThreadGroup& threads() const { return *threads_; }
  Timeline& timeline() { return timeline_; }
  Nanos elapsed() const { return Clock::Now() - begin_; }
  Histogram Latencies() const { return Measured().latency; }

 private:
  void NewSharedState();
  void AddCacheFigures(ReadStats& reads) const;
  void AddWarnings(Result& result) const;

  Store& store_;
  const Benchmark& benchmark_;
  const Settings settings_;
  uint64_t seed_;
  std::optional<SharedState> shared_;
  PerfControl perf_;
  Timeline timeline_;
  DriftMeter drift_;
  Turns* turns_ = nullptr;
  Nanos begin_ = 0;
  bool prepared_ = false;  // Untimed work came first, whose jobs are not this benchmark's.
  bool in_one_piece_ = true;
  Totals stopped_;  // Of the threads that have been stopped.
  bool running_ = false;
  Totals base_;
  std::vector<Result> earlier_windows_;  // Measured, by threads that have since been replaced.
  std::optional<ProcessProbe> process_;
  std::optional<Evictor> evictor_;
  std::optional<ThreadGroup> threads_;
};

// The flags as this benchmark sees them.
Settings SettingsFor(const Benchmark& benchmark, const Settings& settings);

}  // namespace rocksbench::driver
