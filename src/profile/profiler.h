#pragma once

#include "profile/perf.h"
#include "run/lab.h"

namespace rocksbench {

struct ProfileOptions {
  PerfAccess access;
  bool keep_data = false;  // As STEM.perf.data, beside the profile.
};

// The CPU time between samples, for a pass that will take `cpu_seconds` in its busiest arm. It
// bounds the samples, and so the disk and the time to unwind them, whatever the step's length.
double SamplePeriodNs(double cpu_seconds, size_t arms, int64_t stack_bytes);

// After the trials: runs each step once more under perf, unless the folder has its profiles.
// Returns how many profiles failed.
int64_t RunProfiles(const Plan& plan, Lab& lab, const ResultFolder& folder, LabObserver& observer,
                    const ProfileOptions& options);

}  // namespace rocksbench
