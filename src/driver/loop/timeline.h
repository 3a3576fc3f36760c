#pragma once

#include <functional>

#include "driver/loop/totals.h"
#include "driver/probes/lsm_probe.h"

namespace rocksbench::driver {

// Cuts a benchmark's running totals into points. Times run from the benchmark's start.
class Timeline {
 public:
  using Sink = std::function<void(const TimelinePoint&)>;

  Timeline(const Store& store, TimelinePoint labels, Nanos spacing, Sink sink);

  void Start();
  Nanos next_due() const { return next_due_; }
  // Ends a point, unless nothing has counted since the last.
  void Cut(Nanos time, const Totals& totals);
  // The same, for the last, which is left out where it is a sliver that would show a wild rate.
  void End(Nanos time, const Totals& totals);
  void SetPhase(Phase phase) { labels_.phase = phase; }
  // What is done between these two is in no point's rate or latency.
  void Suspend(const Totals& totals);
  void Resume(const Totals& totals);

 private:
  const Store& store_;
  TimelinePoint labels_;
  Nanos spacing_;
  Sink sink_;
  Nanos next_due_;
  Nanos last_cut_ = 0;
  bool suspended_ = false;
  Totals counted_;  // Since the last point, up to the mark.
  Totals mark_;
  int64_t flushes_ = 0, compactions_ = 0;
  LsmCounters writes_;
};

}  // namespace rocksbench::driver
