#pragma once

#include "driver/db/library_options.h"
#include "driver/db/store.h"

// The options that an open database runs with, to record and to compare.
namespace rocksbench::driver {

// Context::options, but for the workload's own settings.
TextMap EffectiveOptions(const Store& store);

// What the user asked for and does not get, such as what RocksDB changed in silence on opening.
std::vector<Warning> CorrectedOptions(const Store& store, const Settings& settings);

}  // namespace rocksbench::driver
