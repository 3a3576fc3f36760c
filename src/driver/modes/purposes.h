#pragma once

#include "driver/loop/benchmark.h"

// What the front end needs of flags, so that it need name none.
namespace rocksbench::driver {

FlagRole RoleOf(const Flag& flag);
std::string DataBytesFormula();

// The flags that an invocation's purpose adds to those given, or puts in their place.
TextMap DefaultsFor(const Benchmark& benchmark, const Invocation& invocation, bool in_cycles);

// For a database that is the user's own: its options, unless the flags name others, and its keys.
TextMap WithOwnData(TextMap flags, const std::string& options_file, const std::string& key_sample);

}  // namespace rocksbench::driver
