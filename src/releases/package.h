#pragma once

#include <filesystem>
#include <string>

// RocksDB's packages on conda-forge, through micromamba.
namespace rocksbench {

// The exact package to use, such as "rocksdb=8.5.3=h699acb7_1". Throws InputError, with the
// versions on offer, when there is none.
std::string FindReleasePackage(const std::string& version);

// Makes a new prefix that holds the package and what it needs. Throws RunError.
void FetchReleasePackage(const std::string& package, const std::filesystem::path& prefix);

}  // namespace rocksbench
