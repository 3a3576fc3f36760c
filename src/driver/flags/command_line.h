#pragma once

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Parses db_bench's flags, after the program's name. Throws InputError.
Settings ParseCommandLine(const std::vector<std::string>& arguments);

}  // namespace rocksbench::driver
