#pragma once

#include "driver/flags/flags.h"

// What a flag's value does to RocksDB's options. option_flags.table explains Flag::option.
namespace rocksbench::driver {

struct Assignment {
  std::string option;
  std::string value;    // As RocksDB's parser takes it.
  bool yields = false;  // To any other flag that is given for the option.
};

std::vector<Assignment> AssignmentsOf(const Flag& flag, const std::string& normal_value);

// The first option that a flag sets; empty when it sets none.
std::string_view MainOption(const Flag& flag);

}  // namespace rocksbench::driver
