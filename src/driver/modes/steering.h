#pragma once

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Runs one benchmark as commands on standard input say. docs/architecture.md has the protocol.
void ServeFrontEnd(const Settings& settings);

// Answers each Invocation on standard input with an Assessment.
void ServeChecks();

}  // namespace rocksbench::driver
