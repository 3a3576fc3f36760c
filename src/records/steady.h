#pragma once

#include <vector>

#include "base/enums.h"
#include "base/fields.h"

namespace rocksbench {

// The state in which trees are measured: tidied just before, or aged under the step's own writes.
enum class Regime { kSettled, kSteady };
inline constexpr auto WordsOf(Regime) {
  return std::array<std::string_view, 2>{"settled", "steady"};
}

// What one steady-state trial rests on. A compaction cycle runs from one compaction of L0 to the
// next; under universal compaction, from one compaction of the whole tree to the next.
struct SteadyEvidence {
  bool reached = false;
  double turnovers = 0;  // Keys written since the load, ageing included, over the keys in the tree.
  int64_t flushes = 0;   // These three are of the trial alone.
  int64_t compactions = 0;
  int64_t cycles = 0;
  double skipped_seconds = 0;  // Of Result::seconds: idle time that was sampled, not run.
  Real debt_growth;  // In the trial, for each byte written. 0 where compactions caught up.
  std::vector<std::string> trending;  // Of "level sizes", "debt" and "write amplification".
  std::string reason;                 // Why it was not reached: "ageing ran out of time".
  Real seconds_needed;  // Roughly, for this arm to get there. Empty when it has, or never can.
  std::string remedy;   // A sentence.
  ROCKSBENCH_FIELDS(reached, turnovers, flushes, compactions, cycles, skipped_seconds, debt_growth,
                    trending, reason, seconds_needed, remedy)
};

// What a driver was doing during a stretch of its timeline.
enum class Phase {
  kMeasured,  // All of it counts.
  kSampled,   // Short windows count, and between them the writer skips ahead at full speed.
  kLeadIn,    // The step runs unmeasured, until its cycle begins.
  kAgeing,
};
inline constexpr auto WordsOf(Phase) {
  return std::array<std::string_view, 4>{"measured", "sampled", "lead-in", "ageing"};
}

}  // namespace rocksbench
