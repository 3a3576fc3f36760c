#pragma once

#include <rocksdb/env.h>

namespace rocksbench::driver {

// The default Env, but with a clock that stands still between turns, so that stall delays, stall
// seconds and compaction seconds count only time in which the process ran.
rocksdb::Env* PausingEnv();

}  // namespace rocksbench::driver
