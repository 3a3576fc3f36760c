#pragma once

#include "analysis/profiles.h"

// Between releases, and between compilers, functions are renamed, split and inlined. Set side by
// side by name, their profiles differ mostly in that.
namespace rocksbench {

// Holds what the listed functions do not.
inline constexpr std::string_view kOtherFunctions = "other functions";

// The functions whose self cost changed most, where a sample counts for the deepest caller that
// both profiles have in that place. Unless there are none, the changes add up to the whole.
std::vector<FunctionChange> ChangedStableCallers(const Profile& baseline, const Profile& arm);

}  // namespace rocksbench
