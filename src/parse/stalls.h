#pragma once

#include "parse/context.h"

namespace rocksbench::parse {

// Each reads the counters after its label, keeping those that count a stall once, under their
// current names. Empty if the line was cut.
std::optional<CountMap> ReadOldStallCounts(std::string_view text);  // "Stalls(count):"
std::optional<CountMap> ReadStallCounts(std::string_view text);     // "Write Stall (count):"

// Emits a record if `text` is a "Stalling writes" or "Stopping writes" message.
bool ParseStallMessage(Context& context, std::string_view family, std::string_view text);

}  // namespace rocksbench::parse
