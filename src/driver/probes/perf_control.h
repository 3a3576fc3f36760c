#pragma once

#include <string>

namespace rocksbench::driver {

// Switches a running `perf record --control fifo:CTL,ACK` or `perf stat` on and off.
class PerfControl {
 public:
  // `fifos` is "CTL,ACK"; with none, switching does nothing. Throws InputError.
  explicit PerfControl(const std::string& fifos);
  ~PerfControl();
  PerfControl(const PerfControl&) = delete;

  void Switch(bool on) const;

 private:
  int control_ = -1;
  int acknowledge_ = -1;
};

}  // namespace rocksbench::driver
