#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "base/stopwatch.h"

namespace rocksbench {

// On standard error: a terminal gets one line that counts down, and a pipe gets plain lines.
class Progress {
 public:
  Progress();
  ~Progress();

  void Show(const std::string& activity, double seconds_left);
  // A line that stays.
  void Say(const std::string& message);

 private:
  void Draw() const;

  bool terminal_;
  std::mutex mutex_;
  std::string activity_;
  double seconds_left_ = 0;
  Stopwatch since_shown_;
  std::condition_variable_any never_notified_;
  std::jthread ticker_;
};

}  // namespace rocksbench
