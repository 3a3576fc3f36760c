#pragma once

#include "run_options.h"

namespace rocksbench {

// Puts the options, data and writes of --from-log in place of the default study's, and compares
// the LOG's remedies with its own options, unless the study has arms already. Throws Error.
void RunFromLog(Study study, RunOptions options);

}  // namespace rocksbench
