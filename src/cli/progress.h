#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "run/lab.h"

namespace rocksbench {

// On standard error: a terminal gets one line that counts down, and a pipe gets plain lines.
class Progress : public LabObserver {
 public:
  Progress();
  ~Progress() override;

  void Working(const std::string& activity, const Outlook& outlook) override;
  void Advanced(const std::string& detail, const Outlook& outlook) override;
  void Say(const std::string& message) override;  // A line that stays.

 private:
  void Update(const std::string& detail, const Outlook& outlook, bool print);
  std::string Line() const;
  void Draw() const;

  bool terminal_;
  std::mutex mutex_;
  std::string activity_, detail_;
  bool warned_of_overrun_ = false;
  double seconds_left_ = 0;
  Stopwatch since_shown_, since_printed_;
  std::condition_variable_any never_notified_;
  std::jthread ticker_;
};

}  // namespace rocksbench
