#pragma once

#include "analysis/compare.h"

namespace rocksbench {

// Over the cell's trials; empty where none sought a steady state.
std::optional<SteadyEvidence> EvidenceOf(const Cell& cell);

// One for each reason why a steady state was not reached.
std::vector<Warning> NotSteadyWarnings(std::span<const Comparison> comparisons);

}  // namespace rocksbench
