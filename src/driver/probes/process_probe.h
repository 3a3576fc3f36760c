#pragma once

#include "records/result.h"

namespace rocksbench::driver {

// The kernel's account of this process since the probe was made.
class ProcessProbe {
 public:
  ProcessProbe();
  ProcessStats Read() const;

 private:
  ProcessStats before_;
};

}  // namespace rocksbench::driver
