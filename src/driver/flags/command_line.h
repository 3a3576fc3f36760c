#pragma once

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Parses db_bench's flags, after the program's name. Call it once. Throws InputError.
Settings ParseCommandLine(std::vector<std::string> arguments);

}  // namespace rocksbench::driver
