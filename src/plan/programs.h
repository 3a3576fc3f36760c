#pragma once

#include "plan/planner.h"

// Arms that are real db_bench programs. Their command may hold flags that no driver knows.
namespace rocksbench {

// Its benchmarks are left as they are written, and it has no parts.
PastedCommand ReadForPrograms(const std::vector<std::string>& arguments);

// `builds` has the hash of each program that the study's releases name. Throws InputError.
Plan MakeProgramPlan(const Study& study, const TextMap& builds, const Description& driver,
                     const PlanOptions& options);

}  // namespace rocksbench
