#pragma once

#include <vector>

#include "base/fields.h"

namespace rocksbench {

// One thing that a run took from a LOG, or had to guess.
struct LogReading {
  std::string subject;  // "write rate"
  std::string value;    // "12.0k writes a second"
  std::string basis;    // Where it comes from; for a guess, also how to correct it.
  bool guessed = false;
  ROCKSBENCH_FIELDS(subject, value, basis, guessed)
};

// What a run with --from-log set out to reproduce.
struct Reproduction {
  static constexpr std::string_view kType = "reproduction";
  std::string log;
  std::map<std::string, int64_t> stall_causes;  // Over all column families.
  Real stall_share;                             // Of the time, in the stretch that is imitated.
  std::vector<LogReading> readings;
  TextMap overrides;  // From --set, which wins over the readings.
  ROCKSBENCH_FIELDS(log, stall_causes, stall_share, readings, overrides)
};

}  // namespace rocksbench
