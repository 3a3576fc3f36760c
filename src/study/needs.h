#pragma once

#include "study/plan.h"

// What a plan takes, as estimates.
namespace rocksbench {

struct Needs {
  double load_seconds = 0;   // Loads that no measured step leaves.
  double round_seconds = 0;  // One trial of every case.
  int64_t disk_bytes = 0;
  int64_t memory_bytes = 0;
};

Needs NeedsOf(const Plan& plan);

// Whether the processes and, in the page cache, their files leave room to spare.
bool FitsInMemoryTogether(const Case& trial_case, const Machine& machine);

// Why this machine cannot run it, and the remedy; empty when it can.
std::string Shortage(const Plan& plan, int64_t free_disk_bytes);

// What --dry-run prints.
std::string DescribePlan(const Plan& plan, int64_t free_disk_bytes);

// A run goes past a budget that the user did not ask for until each case has this many trials.
inline constexpr int64_t kFewestTrials = 3;

}  // namespace rocksbench
