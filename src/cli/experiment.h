#pragma once

#include <functional>

#include "profile/profiler.h"
#include "run_options.h"

namespace rocksbench {

// What a command that measures works with.
struct Experiment {
  Lab& lab;
  ResultFolder& folder;
  LabObserver& progress;
  std::optional<ProfileOptions> profiles;  // Set by --profile.

  // Each returns how many measurements failed.
  int64_t RunRounds(const Plan& plan);
  int64_t Profile(const Plan& plan);  // Does nothing without `profiles`.
};

// Returns how many measurements failed that the answer needed.
using Conduct = std::function<int64_t(Experiment&)>;

// Opens the result folder and the Lab, calls `conduct`, and reports what the folder then holds.
// `plan` names the folder and sizes the disk; `conduct` may run others. With --dry-run it only
// prints the plan. Throws Error.
void RunExperiment(const std::string& name, const Plan& plan, const RunOptions& options,
                   DriverCatalog& catalog, const Conduct& conduct);

// A plain comparison.
void RunStudy(const Study& study, RunOptions options);

}  // namespace rocksbench
