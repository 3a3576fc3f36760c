#pragma once

#include <string>

#include "records/parsed.h"

namespace rocksbench {

// Reads a LOG, db_bench output or a report, plain or gzipped; "-" is standard input, and a database
// folder gives its LOGs in order. Throws InputError when it is unreadable or of no known kind.
ParsedDocument ParseDocument(const std::string& path);

}  // namespace rocksbench
