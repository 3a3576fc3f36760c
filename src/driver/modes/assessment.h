#pragma once

#include "records/protocol.h"

namespace rocksbench::driver {

// What the front end needs to know to plan an invocation, or why it cannot run.
Assessment Assess(const Invocation& invocation);

}  // namespace rocksbench::driver
