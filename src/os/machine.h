#pragma once

#include "records/context.h"

namespace rocksbench {

// The host, with the CPUs and memory that this process may use.
Machine ThisMachine();

}  // namespace rocksbench
