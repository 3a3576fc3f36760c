#pragma once

#include "analysis/compare.h"

namespace rocksbench {

// Whether the cell's change still stands when it is one of `intervals`: identical arms give such a
// loss, anywhere among them, in at most one run of 20.
bool IsBeyondChance(const Cell& cell, int64_t intervals);

// For --fail-on slower. Throws Error with status 3 when an arm is slower beyond chance. Otherwise
// throws RunError unless every planned cell could be judged.
void FailOnSlower(const RunData& run);

}  // namespace rocksbench
