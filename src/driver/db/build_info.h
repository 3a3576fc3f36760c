#pragma once

#include "records/context.h"

namespace rocksbench::driver {

std::string LibraryRelease();  // "8.5.3"
Build LibraryBuild();

}  // namespace rocksbench::driver
