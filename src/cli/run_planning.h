#pragma once

#include "plan/catalog.h"
#include "plan/plan.h"
#include "run_options.h"

namespace rocksbench {

// Checks the options, and plans the study for this machine. A pasted command may name the
// database or the folder for databases, which then go into `options`. Throws InputError.
Plan PlanRun(Study study, RunOptions& options, Catalog& catalog);

}  // namespace rocksbench
