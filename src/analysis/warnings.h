#pragma once

#include "analysis/compare.h"

namespace rocksbench {

// What makes the results doubtful. Each problem comes once, with the cells that have it.
std::vector<Warning> CheckResults(const Manifest& manifest,
                                  std::span<const Comparison> comparisons);

}  // namespace rocksbench
