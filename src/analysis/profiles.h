#pragma once

#include "records/profile.h"

namespace rocksbench {

// Nanoseconds of CPU for each operation.
struct FunctionChange {
  std::string function;
  double baseline_self_ns = 0, self_ns = 0;
  double baseline_inclusive_ns = 0, inclusive_ns = 0;
  bool self_changed = false, inclusive_changed = false;  // By more than noise.
  ROCKSBENCH_FIELDS(function, baseline_self_ns, self_ns, baseline_inclusive_ns, inclusive_ns,
                    self_changed, inclusive_changed)
};

// The functions whose cost changed most, largest change first. Left out are changes that sampling
// or the machine's speed could explain, and callers that only pass on one callee's change.
// "F under G" is the part of F that G calls for, where F as a whole changes too little to tell.
std::vector<FunctionChange> ChangedFunctions(const Profile& baseline, const Profile& arm);

// CPU nanoseconds for each operation, by the thread's role.
std::map<std::string, double> CostByRole(const Profile& profile);

// A demangled symbol without its return type, arguments, template arguments and obvious namespaces.
std::string ShortFunctionName(std::string_view symbol);

}  // namespace rocksbench
