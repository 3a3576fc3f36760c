#include "run/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

namespace rocksbench {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

std::string TimeLeftText(double seconds) {
  const int64_t whole = std::max<int64_t>(0, std::llround(seconds));
  if (whole < 3600) return fmt::format("{}:{:02} left", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02} left", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress() : terminal_(isatty(STDERR_FILENO) == 1) {
  if (!terminal_) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    // Signals must interrupt the thread that waits for the drivers.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::unique_lock lock(mutex_);
    while (!never_notified_.wait_for(lock, stop, std::chrono::seconds(1),
                                     [&] { return stop.stop_requested(); }))
      Draw();
  });
}

Progress::~Progress() {
  ticker_ = {};
  if (terminal_) std::fputs(kClearLine, stderr);
}

void Progress::Draw() const {
  if (activity_.empty()) return;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const std::string line =
      fmt::format("[{}] {}", TimeLeftText(seconds_left_ - since_shown_.Seconds()), activity_);
  std::fputs(
      fmt::format("{}{:.{}}", kClearLine, line, window.ws_col > 1 ? window.ws_col - 1 : 79).c_str(),
      stderr);
}

void Progress::Show(const std::string& activity, double seconds_left) {
  const std::lock_guard lock(mutex_);
  activity_ = activity;
  seconds_left_ = seconds_left;
  since_shown_ = {};
  if (terminal_) {
    Draw();
  } else {
    std::fputs(fmt::format("[{}] {}\n", TimeLeftText(seconds_left), activity).c_str(), stderr);
  }
}

void Progress::Say(const std::string& message) {
  const std::lock_guard lock(mutex_);
  std::fputs(fmt::format("{}{}\n", terminal_ ? kClearLine : "", message).c_str(), stderr);
  if (terminal_) Draw();
}

}  // namespace rocksbench
