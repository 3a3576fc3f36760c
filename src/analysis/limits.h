#pragma once

#include "analysis/verdict.h"

namespace rocksbench {

// A bound on a metric, as --limit gives it: "p99=1ms", "stall=1%", "memory=2GiB" or "space=1.25x".
// Throughput must stay above its bound, and every other metric below.
struct Limit {
  std::string text;
  const Metric* metric = nullptr;
  double bound = 0;       // In the figure's own unit, such as nanoseconds.
  bool relative = false;  // The bound is a multiple of the baseline's figure.

  // The figure that is bounded. For stall, it is the share of the time stalled.
  Real Read(const Result& result) const;
  Unit unit() const;
  bool Holds(double value, double baseline = 0) const;
};

// Throws InputError.
Limit ParseLimit(const std::string& text);

}  // namespace rocksbench
