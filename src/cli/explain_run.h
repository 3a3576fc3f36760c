#pragma once

#include "run_options.h"

namespace rocksbench {

// run --explain: splits the difference between two releases among their options and their code.
void ExplainStudy(const Study& study, const RunOptions& options);

}  // namespace rocksbench
