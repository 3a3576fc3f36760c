#pragma once

#include "base/enums.h"

namespace rocksbench {

// Whose defaults hold for the options that nothing sets.
enum class Defaults {
  kDbBench,  // Those of db_bench 8.9, on every release.
  kLibrary,  // Each release's own, as an application gets them.
};
inline constexpr auto WordsOf(Defaults) {
  return std::array<std::string_view, 2>{"db_bench", "library"};
}

// The driver's flag that chooses, and its key in Context::options.
inline constexpr const char* kDefaultsFlag = "defaults";

}  // namespace rocksbench
