#pragma once

#include "plan/plan.h"

// What a plan takes, as estimates.
namespace rocksbench {

// Where the databases will go.
struct Disk {
  int64_t free_bytes = 0;
  bool links_source = true;    // The files of --from-db can be hard-linked there, not copied.
  std::set<std::string> kept;  // The ids of the databases that an earlier run left there.
};

// Whether the processes and, in the page cache, their files leave room to spare.
bool FitsInMemoryTogether(const Case& trial_case, const Machine& machine);

// Why this machine cannot run it, and the remedy; empty when it can.
std::string Shortage(const Plan& plan, const Disk& disk);

// What --dry-run prints.
std::string DescribePlan(const Plan& plan, const Disk& disk);

}  // namespace rocksbench
