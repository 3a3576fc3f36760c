#pragma once

#include "driver/loop/histogram.h"

namespace rocksbench::driver {

// What a benchmark's threads have done, over one stretch of time or several.
struct Totals {
  double seconds = 0;
  double ops = 0;
  double writer_ops = 0;
  double user_seconds = 0;  // These two are the whole process's.
  double system_seconds = 0;
  double spin_seconds = 0;  // The part of them that waiting for a schedule took.
  Histogram latency, service, writer_latency;
  std::map<std::string_view, Histogram> latency_by_kind;

  // `other` counts `weight` times; -1 takes it away.
  Totals& Add(const Totals& other, double weight = 1);
  Totals Since(const Totals& earlier) const { return Totals(*this).Add(earlier, -1); }
};

// Makes the result that of `totals`. What they do not hold keeps its amount for each operation.
void Restate(Result& result, const Totals& totals);

// Makes the result's reads for each operation the mean over it and the others.
void PoolReads(Result& result, const std::vector<Result>& others);

}  // namespace rocksbench::driver
