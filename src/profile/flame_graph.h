#pragma once

#include "records/profile.h"

namespace rocksbench {

// Throws InputError, with the command that installs it, where flamegraph.pl is missing.
void RequireFlameGraph();

// SVG in which widths are nanoseconds for each operation. With a baseline, colours show the change
// from it. Throws RunError.
std::string DrawFlameGraph(const Profile& profile, const Profile* baseline = nullptr);

}  // namespace rocksbench
