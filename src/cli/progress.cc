#include "progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "base/units.h"

namespace rocksbench {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

// Nothing where it is not known, or has run out.
std::string TimeLeftText(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole <= 0) return "";
  if (whole < 3600) return fmt::format("[{}:{:02} left] ", whole / 60, whole % 60);
  return fmt::format("[{}:{:02}:{:02} left] ", whole / 3600, whole / 60 % 60, whole % 60);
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

std::string Progress::Line() const {
  return fmt::format("{}{}{}{}", TimeLeftText(seconds_left_ - since_shown_.Seconds()), activity_,
                     detail_.empty() ? "" : ": ", detail_);
}

void Progress::Draw() const {
  if (activity_.empty()) return;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const int width = window.ws_col > 1 ? window.ws_col - 1 : 79;
  std::fputs(fmt::format("{}{:.{}}", kClearLine, Line(), width).c_str(), stderr);
}

void Progress::Update(const std::string& detail, const Outlook& outlook, bool print) {
  if (outlook.overrun_seconds && !std::exchange(warned_of_overrun_, true)) {
    Say(fmt::format(
        "The budget cannot hold: one trial of each step will take the run to {} or more. To end "
        "sooner, name fewer steps with --steps. Ctrl-C keeps what is finished.",
        FormatSeconds(*outlook.overrun_seconds)));
  }
  const std::lock_guard lock(mutex_);
  detail_ = detail;
  seconds_left_ = outlook.seconds_left;
  since_shown_ = {};
  if (terminal_) return Draw();
  if (!print) return;
  since_printed_ = {};
  std::fputs((Line() + '\n').c_str(), stderr);
}

void Progress::Working(const std::string& activity, const Outlook& outlook) {
  {
    const std::lock_guard lock(mutex_);
    activity_ = activity;
  }
  Update("", outlook, true);
}

void Progress::Advanced(const std::string& detail, const Outlook& outlook) {
  constexpr double kSecondsBetweenLines = 10;
  Update(detail, outlook, !detail.empty() && since_printed_.Seconds() >= kSecondsBetweenLines);
}

void Progress::Say(const std::string& message) {
  const std::lock_guard lock(mutex_);
  std::fputs(fmt::format("{}{}\n", terminal_ ? kClearLine : "", message).c_str(), stderr);
  if (terminal_) Draw();
}

}  // namespace rocksbench
