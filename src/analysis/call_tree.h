#pragma once

#include <vector>

#include "records/profile.h"

namespace rocksbench {

// A function under one chain of callers. Costs are nanoseconds for each operation, with callees.
struct CallNode {
  std::string function;
  double ns = 0, baseline_ns = 0;
  double change_ns = 0;           // 0 where noise could explain it.
  std::vector<CallNode> callees;  // By name; only those that the profile itself has.
};

// The root is "all", and its callees are the threads' roles. The profiles must have samples. A
// change counts by the rule of ChangedFunctions, so the two agree, and passes up to the callers
// whose own change it explains.
CallNode CallTree(const Profile& profile, const Profile* baseline);

}  // namespace rocksbench
