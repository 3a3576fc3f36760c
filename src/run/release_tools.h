#pragma once

#include "run/process.h"

namespace rocksbench {

// Runs one of the tools that fetch or build a release. If this process is interrupted or killed,
// the tool gets SIGTERM, so that it can stop what it has started.
Finished RunReleaseTool(Command command);

}  // namespace rocksbench
