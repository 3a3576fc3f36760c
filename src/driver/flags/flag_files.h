#pragma once

#include "driver/flags/flags.h"

// The flags that are rows of data. Each file describes its own format.
namespace rocksbench::driver {

std::vector<FlagGroup> OptionFlagGroups();   // option_flags.table
std::vector<FlagGroup> LeftOutFlagGroups();  // left_out_flags.table

// The type that takes values like this one.
FlagType TypeOfValue(std::string_view value);

}  // namespace rocksbench::driver
