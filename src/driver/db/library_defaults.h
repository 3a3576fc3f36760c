#pragma once

#include "driver/flags/settings.h"
#include "records/defaults.h"

// What defaults=library changes.
namespace rocksbench::driver {

namespace flag {
inline constexpr Handle<std::string> kDefaults{{kDefaultsFlag}};
}

bool TakesLibraryDefaults(const Settings& settings);

// For the flags that describe caches, which the driver builds itself: the values that the linked
// RocksDB would choose.
const TextMap& LibraryCacheDefaults();

}  // namespace rocksbench::driver
