#pragma once

#include "driver/db/options.h"
#include "records/warning.h"

// Options as flat names and values, to record and to compare.
namespace rocksbench::driver {

TextMap NamedOptions(const rocksdb::Options& options);

// The names whose values differ.
std::vector<std::string> ChangedOptions(const TextMap& before, const TextMap& after);

// The flag that the user gave for this option, if any.
const Flag* GivenFlagFor(const Settings& settings, std::string_view option);

// A suggestion for the first unknown name in an option string.
std::string SuggestOptionName(const std::string& option_string, const TextMap& known);

// Context::options, but for the workload's own settings.
TextMap EffectiveOptions(rocksdb::DB& db, const Configuration& config, const Settings& settings);

// What the user asked for and RocksDB changed in silence when it opened the database.
std::vector<Warning> CorrectedOptions(rocksdb::DB& db, const Configuration& config,
                                      const Settings& settings);

}  // namespace rocksbench::driver
