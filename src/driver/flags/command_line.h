#pragma once

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Both parse db_bench's flags, after the program's name. Throws InputError.
TextMap GivenFlags(const std::vector<std::string>& arguments);
Settings ParseCommandLine(const std::vector<std::string>& arguments);

}  // namespace rocksbench::driver
