#pragma once

#include "driver/loop/execution.h"
#include "driver/steady/cycle.h"

namespace rocksbench::driver {

// Takes a benchmark from one full memtable to the next. A paced writer spends most of that time
// filling the memtable while the tree stands still. Such calm time is sampled: the writer skips
// through it at full speed, but for short windows at its true rate. Flushes, compactions and the
// cache misses that follow them all run in real time, beside the paced writer, as they would have.
class Skipper {
 public:
  Skipper(Execution& execution, CycleWatch& watch, bool may_skip);

  // Returns false when `deadline` came first, or the threads have ended.
  bool RunUntilSealed(Nanos deadline);
  double idle_position() const { return idle_position_; }  // Where no job last ran.
  bool was_idle() const { return was_idle_; }              // No job ran just before that.
  bool may_skip() const { return may_skip_; }

  // From here on, takes a window after each `spacing` bytes, the first after `phase` of that.
  void BeginSampling(double spacing, double phase);
  // What real time would have given since then.
  Totals Estimate() const;
  double SkippedSeconds() const;

 private:
  double Totals::* PacedOps() const;
  bool IsCalm();
  bool Skip(int64_t sealed, double until);
  bool TakeWindow(int64_t sealed);

  Execution& execution_;
  CycleWatch& watch_;
  bool may_skip_;
  double idle_position_ = 0;
  bool was_idle_ = false;

  // The caches' recovery from the jobs that last ran.
  bool recovering_ = true;
  int64_t output_before_ = 0, read_before_ = 0;
  Nanos slice_start_ = 0;
  int64_t read_at_slice_start_ = 0;

  double spacing_ = 0;
  double next_window_ = HUGE_VAL;
  Totals skipped_, windows_;
};

}  // namespace rocksbench::driver
