#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/probes/lsm_probe.h"

namespace rocksbench::driver {

// A tree at the moment when a memtable was full.
struct TreeSample {
  TreeShape shape;
  int64_t cycles = 0;  // These three count from the start of the ageing.
  double ingested_bytes = 0;
  double written_bytes = 0;  // By flushes and compactions.
};

// Which of "level sizes", "debt" and "write amplification" still move, over the last three fifths
// of the cycles. A figure moves when it went the same way from each fifth to the next, and the
// second time by more than cycles differ by. The samples must hold three cycles. `cycle_bytes` is
// what one puts in L0.
std::vector<std::string> Trending(std::span<const TreeSample> samples, double cycle_bytes);

}  // namespace rocksbench::driver
