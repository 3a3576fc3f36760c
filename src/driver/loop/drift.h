#pragma once

#include <vector>

#include "base/fields.h"
#include "driver/loop/clock.h"

namespace rocksbench::driver {

// Compares the halves of a run whose length is not known ahead, in constant memory.
class DriftMeter {
 public:
  // Times run from the benchmark's start.
  Nanos next_due() const { return points_.back().time + spacing_; }

  void Add(Nanos time, int64_t ops) {
    points_.push_back({time, ops});
    if (points_.size() <= kMostPoints) return;
    for (size_t i = 0; i <= kMostPoints / 2; ++i) points_[i] = points_[2 * i];
    points_.resize(kMostPoints / 2 + 1);
    spacing_ *= 2;
  }

  // Throughput after the point nearest the middle, over that before it. Empty for a short run.
  Real Drift(Nanos end, int64_t ops) const {
    Point middle = points_[0];
    for (const Point& point : points_) {
      if (std::abs(2 * point.time - end) < std::abs(2 * middle.time - end)) middle = point;
    }
    if (points_.size() < 4 || middle.ops == 0 || middle.time >= end) return {};
    return (static_cast<double>(ops - middle.ops) / static_cast<double>(end - middle.time)) /
           (static_cast<double>(middle.ops) / static_cast<double>(middle.time));
  }

 private:
  struct Point {
    Nanos time = 0;
    int64_t ops = 0;
  };
  static constexpr size_t kMostPoints = 32;

  std::vector<Point> points_ = {{}};
  Nanos spacing_ = ToNanos(0.05);
};

}  // namespace rocksbench::driver
