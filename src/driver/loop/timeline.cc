#include "driver/loop/timeline.h"

#include <cmath>
#include <utility>

namespace rocksbench::driver {

Timeline::Timeline(const Store& store, TimelinePoint labels, Nanos spacing, Sink sink)
    : store_(store),
      labels_(std::move(labels)),
      spacing_(spacing),
      sink_(std::move(sink)),
      next_due_(spacing) {}

void Timeline::Start() {
  flushes_ = store_.jobs().flushes;
  compactions_ = store_.jobs().compactions;
  writes_ = ReadWriteCounters(store_);
}

void Timeline::Suspend(const Totals& totals) {
  if (!std::exchange(suspended_, true)) counted_.Add(totals.Since(mark_));
}

void Timeline::Resume(const Totals& totals) {
  suspended_ = false;
  mark_ = totals;
}

void Timeline::Cut(Nanos time, const Totals& totals) {
  next_due_ = (time / spacing_ + 1) * spacing_;
  if (!suspended_) counted_.Add(totals.Since(std::exchange(mark_, totals)));
  if (counted_.seconds <= 0) return;
  last_cut_ = time;
  const Totals part = std::exchange(counted_, {});
  const LsmCounters before = std::exchange(writes_, ReadWriteCounters(store_));
  const int64_t flushes = store_.jobs().flushes, compactions = store_.jobs().compactions;
  const TreeShape shape = ReadTreeShape(store_);
  TimelinePoint point = labels_;
  point.end_seconds = ToSeconds(time);
  point.seconds = part.seconds;
  point.ops = std::llround(part.ops);
  point.ops_per_sec = part.ops / part.seconds;
  if (point.writer_ops) point.writer_ops = std::llround(part.writer_ops);
  point.p50_ns = part.latency.Percentile(0.5);
  point.p99_ns = part.latency.Percentile(0.99);
  point.p999_ns = part.latency.Percentile(0.999);
  point.stall_seconds = StallSecondsBetween(before, writes_);
  point.flushes = flushes - std::exchange(flushes_, flushes);
  point.compactions = compactions - std::exchange(compactions_, compactions);
  point.l0_files = shape.l0_files;
  point.debt_bytes = shape.debt_bytes;
  point.level_bytes = shape.level_bytes;
  sink_(point);
}

void Timeline::End(Nanos time, const Totals& totals) {
  if (last_cut_ == 0 || time - last_cut_ > spacing_ / 10) Cut(time, totals);
}

}  // namespace rocksbench::driver
