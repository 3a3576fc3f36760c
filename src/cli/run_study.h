#pragma once

#include "run_options.h"

namespace rocksbench {

// Plans the study, runs it in rounds and prints its report.
void RunStudy(const Study& study, RunOptions options);

}  // namespace rocksbench
