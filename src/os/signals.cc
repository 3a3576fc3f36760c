#include "os/signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

namespace rocksbench {
namespace {

// Signal handlers read these, so they take no lock.
std::atomic<bool> interrupt_requested = false;
std::atomic<int64_t> suspended_nanos = 0;
std::array<std::atomic<pid_t>, 1024> child_groups;

void ReplaceGroup(pid_t old_group, pid_t new_group) {
  for (std::atomic<pid_t>& slot : child_groups) {
    if (pid_t expected = old_group; slot.compare_exchange_strong(expected, new_group)) return;
  }
}

void SignalChildren(int signal) {
  for (const pid_t group : child_groups) {
    if (group > 0) kill(-group, signal);
  }
}

int64_t MonotonicNanos() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

void Suspend(int /*signal*/) {
  const int saved = errno;
  const int64_t start = MonotonicNanos();
  SignalChildren(SIGSTOP);
  raise(SIGSTOP);
  suspended_nanos += MonotonicNanos() - start;
  SignalChildren(SIGCONT);
  errno = saved;
}

void Handle(int signal, void (*handler)(int), int flags = 0) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    const bool under_nohup = signal == SIGHUP && inherited.sa_handler == SIG_IGN;
    if (!under_nohup) Handle(signal, [](int) { interrupt_requested = true; });
  }
  Handle(SIGTSTP, Suspend, SA_RESTART);
  // Children would inherit SIG_IGN, but not a handler.
  Handle(SIGPIPE, [](int) {});
}

void ThrowIfInterrupted() {
  if (interrupt_requested) throw Interrupted();
}

double SuspendedSeconds() { return static_cast<double>(suspended_nanos) / 1e9; }

SuspendedWithUs::SuspendedWithUs(pid_t group) : group_(group) { ReplaceGroup(0, group_); }
SuspendedWithUs::~SuspendedWithUs() { ReplaceGroup(group_, 0); }

}  // namespace rocksbench
