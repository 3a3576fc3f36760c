#pragma once

#include "run/trial.h"

namespace rocksbench {

// As RunTrial, for arms that are real db_bench programs. Each runs whole.
void RunProgramTrial(const Trial& trial, DatabaseCache& databases, Workspace& workspace);

}  // namespace rocksbench
