#pragma once

#include "results/result_folder.h"
#include "run/launcher.h"
#include "run/progress.h"

namespace rocksbench {

struct RunOutcome {
  int64_t failures = 0;
  // Flags that no driver had a use for, in any step.
  std::set<std::string> ignored_flags;
};

// Runs the trials that the folder still lacks, and stores each measurement as it ends.
RunOutcome RunTrials(const Plan& plan, Launcher& launcher, const ResultFolder& folder,
                     Progress& progress);

}  // namespace rocksbench
