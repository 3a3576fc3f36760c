#pragma once

#include "records/profile.h"

namespace rocksbench {

// An svg element in which widths are nanoseconds for each operation, for assets/flame.js. With a
// baseline, colours show the change from it. The profiles must have samples.
std::string FlameGraphElement(const Profile& profile, const Profile* baseline);

// The same as a file of its own, with a title and the script that zooms.
std::string FlameGraphFile(const Profile& profile, const Profile* baseline = nullptr);

}  // namespace rocksbench
