#pragma once

#include <span>

#include "records/parsed.h"
#include "records/run_data.h"

namespace rocksbench {

// Lays db_bench outputs and reports out as a run of one trial, so that they are compared like one
// and get no interval. Each file is an arm, and so is each report inside a summary.
RunData RunFromParsed(std::span<const ParsedDocument> documents);

}  // namespace rocksbench
