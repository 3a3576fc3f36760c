#pragma once

#include "analysis/compare.h"

namespace rocksbench {

// Flags that act on one kind of work, and so say nothing in a step that does none of it.
struct FlagFamily {
  const char* prefixes;  // A flag belongs to the first family with one of its prefixes.
  // True also where the results do not tell.
  bool (*exercised)(const Cell& baseline, const Cell& arm);
  const char* reason;
  const char* remedy;
};

// Null for a flag that may act in any step.
const FlagFamily* FamilyOf(const std::string& flag);

}  // namespace rocksbench
