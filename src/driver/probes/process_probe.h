#pragma once

#include <sys/time.h>

#include "records/result.h"

namespace rocksbench::driver {

inline double SecondsOf(timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

// The kernel's account of this process since the probe was made.
class ProcessProbe {
 public:
  ProcessProbe();
  ProcessStats Read() const;

 private:
  ProcessStats before_;
};

}  // namespace rocksbench::driver
