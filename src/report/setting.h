#pragma once

#include "report/findings.h"

// What a report says of how its figures came about.
namespace rocksbench {

// The releases, the machine and the time taken.
std::string Circumstances(const Findings& findings);

// The data, threads, cache and regime; empty for what rocksbench did not run.
std::string WhatWasRun(const Analysis& analysis);

// The file, the time that it covers, and when the database was reopened.
std::string WhatWasRead(const LogSummary& log);

// The run's command, less the folders that belong to this machine.
std::string CommandToRepeat(const Manifest& plan);
// What that command takes for granted; it may be empty.
std::string NeededToRepeat(const Manifest& plan);

// Empty unless a library has assertions.
std::string AssertionsCaveat(const Analysis& analysis);

}  // namespace rocksbench
