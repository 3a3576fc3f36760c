#pragma once

#include <functional>

#include "driver/loop/drift.h"
#include "driver/loop/evictor.h"
#include "driver/loop/thread_group.h"
#include "driver/probes/lsm_probe.h"
#include "driver/probes/perf_control.h"
#include "driver/probes/process_probe.h"

namespace rocksbench::driver {

// One run of one benchmark, which may be taken in slices.
class Execution {
 public:
  using IntervalSink = std::function<void(const TimelinePoint&)>;

  // Prepares and warms up, but measures nothing yet. `position` is the benchmark's place in its
  // sequence, so that a repeated one draws other keys.
  Execution(Store& store, const Benchmark& benchmark, const Settings& settings, int position,
            IntervalSink sink);

  // Returns whether the benchmark has ended.
  bool RunFor(Nanos slice);
  // Collects the figures and checks the data. Throws RunError.
  Result Finish();

  const Settings& settings() const { return shared_.settings; }
  Histogram Latencies() const { return threads_->Latencies(); }

 private:
  // The running totals at the end of the last interval.
  struct Mark {
    Nanos time = 0;
    int64_t ops = 0, writer_ops = 0, flushes = 0, compactions = 0;
    LsmCounters writes;
    Histogram latencies;
  };

  void WarmUp();
  void Start();
  Mark MarkAt(Nanos time) const;
  void EndInterval(Nanos time);
  void AddCacheFigures(ReadStats& reads) const;
  void AddWarnings(Result& result) const;

  const Benchmark& benchmark_;
  SharedState shared_;
  IntervalSink sink_;
  PerfControl perf_;
  Nanos interval_;
  Nanos next_interval_ = 0;
  Mark mark_;
  DriftMeter drift_;
  bool prepared_ = false;  // Untimed work came first, whose jobs are not this benchmark's.
  std::optional<ProcessProbe> process_;
  std::optional<Evictor> evictor_;
  std::optional<ThreadGroup> threads_;
};

// The flags as this benchmark sees them.
Settings SettingsFor(const Benchmark& benchmark, const Settings& settings);

}  // namespace rocksbench::driver
