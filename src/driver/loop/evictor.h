#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

#include "driver/loop/clock.h"

namespace rocksbench::driver {

// While it lives, drops one database's table and blob files from the page cache again and again.
// No other file is touched.
class Evictor {
 public:
  explicit Evictor(std::filesystem::path folder);
  Nanos cpu_nanos() const { return cpu_nanos_; }

 private:
  void Evict() const;

  std::filesystem::path folder_;
  std::atomic<Nanos> cpu_nanos_ = 0;
  std::jthread thread_;
};

}  // namespace rocksbench::driver
