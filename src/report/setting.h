#pragma once

#include "report/findings.h"

// The lines under a report's title.
namespace rocksbench {

// The releases, the machine and the time taken.
std::string Circumstances(const Findings& findings);

// The data, threads, cache and regime; empty for what rocksbench did not run.
std::string WhatWasRun(const Analysis& analysis);

// Empty unless a library has assertions.
std::string AssertionsCaveat(const Analysis& analysis);

}  // namespace rocksbench
