#pragma once

#include "driver/loop/execution.h"

// The ways of taking a benchmark to and through its steady state. Each takes an Execution whose
// threads run until they are stopped, and leaves it to be finished.
namespace rocksbench::driver {

struct SteadyOutcome {
  SteadyEvidence evidence;
  std::optional<Totals> estimate;  // For Execution::Finish().
};

// Writes until level sizes, debt and write amplification have stopped trending.
SteadyOutcome Age(Execution& execution, const Order& order, Turns& turns);

// For a benchmark that writes: a lead-in, then whole cycles.
SteadyOutcome MeasureCycles(Execution& execution, const Order& order, Turns& turns);

// For one that only reads: windows spread evenly over a cycle, between which another writes.
SteadyOutcome MeasureAcrossCycle(Execution& execution, const Order& order, Turns& turns);

// Whether the user has said how long the benchmark runs, or for how many operations.
bool HasOwnLength(const Benchmark& benchmark, const Settings& settings);

const Benchmark& AgerOf(const Benchmark& step, const Settings& settings);
// The flags under which `ager` writes at full speed for `step`.
Settings AgeingSettings(const Benchmark& step, const Benchmark& ager, const Settings& settings);

// What a stretch of a benchmark has made the tree do.
class EvidenceMeter {
 public:
  explicit EvidenceMeter(const Execution& execution);
  void CountJobsFromHere();
  double Turnovers() const;
  SteadyEvidence Read(int64_t cycles) const;  // It claims to have been reached.

 private:
  const Store& store_;
  double keys_;
  uint64_t first_sequence_;
  int64_t flushes_ = 0, compactions_ = 0;
};

}  // namespace rocksbench::driver
