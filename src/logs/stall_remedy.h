#pragma once

#include "logs/log_summary.h"

namespace rocksbench {

// What to change, the likeliest first, by the column family's jobs and its settings in the LOG.
// Empty for an unknown cause.
std::string StallRemedy(const StallCause& stall, const ParsedDocument& document);

}  // namespace rocksbench
