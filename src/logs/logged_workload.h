#pragma once

#include "logs/log_summary.h"
#include "records/reproduction.h"

namespace rocksbench {

// The writes that a LOG describes, and how to make the same.
struct LoggedWorkload {
  int64_t session = 1;  // The last that had the commonest stall, or else that flushed.
  std::vector<std::string> families;  // The default one, then the others that flushed.
  TextMap data;                       // Flags for every step.
  TextMap writing;                    // Flags for the benchmark mixed.
  Real stall_share;                   // Of the time, in the stretch whose rate it has.
  bool rate_limited = false;
  std::vector<LogReading> readings;
};

// What the LOG does not tell is guessed, and marked so among the readings.
LoggedWorkload WorkloadOfLog(const ParsedDocument& document, const LogSummary& summary);

}  // namespace rocksbench
