#pragma once

#include "logs/log_summary.h"

namespace rocksbench {

// What to change, the likeliest first, by the column family's jobs and its settings in the LOG.
// Empty for an unknown cause.
std::string StallRemedy(const StallCause& stall, const ParsedDocument& document);

// The same remedies as flags, one set for each. `family_prefix` goes before a family's options.
std::vector<TextMap> RemedyFlags(const StallCause& stall, const ParsedDocument& document,
                                 const std::string& family_prefix);

// "L0 had too many files", for delays and stops alike. Empty for an unknown cause.
std::string_view StallReason(std::string_view cause);
// The reason for most of the stalls, or an unknown cause's name. Empty without stalls.
std::string CommonestStallReason(const CountMap& stalls_by_cause);

}  // namespace rocksbench
