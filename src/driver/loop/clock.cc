#include "driver/loop/clock.h"

#include <thread>
#include <utility>

#include "os/proc.h"

namespace rocksbench::driver {

void Clock::Calibrate() {
  // The cycle counter serves only where it keeps one rate in every power state.
  const std::string features = ProcText("/proc/cpuinfo", "flags").value_or("");
  counter_is_steady_ = features.contains(" constant_tsc") && features.contains(" nonstop_tsc");
  // The tightest of several tries, since one may be interrupted.
  const auto read_both = [] {
    std::pair<int64_t, Nanos> best;
    int64_t tightest = kNever;
    for (int i = 0; i < 16; ++i) {
      const int64_t before = Ticks();
      const Nanos time = ReadSystemClock(CLOCK_MONOTONIC);
      const int64_t width = Ticks() - before;
      if (width < tightest)
        std::tie(tightest, best) = std::tuple(width, std::pair(before + width / 2, time));
    }
    return best;
  };
  const auto [first_tick, first_time] = read_both();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const auto [last_tick, last_time] = read_both();
  nanos_per_tick_ =
      static_cast<double>(last_time - first_time) / static_cast<double>(last_tick - first_tick);
  first_tick_ = first_tick;
}

void Clock::SleepUntil(Nanos time) {
  for (Nanos now = Now(); now < time; now = Now()) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(time - now));
  }
}

void Clock::Pause() {
  const int64_t paused_ticks = paused_ticks_.exchange(kPaused);
  if (paused_ticks != kPaused) running_ticks_at_pause_ = Ticks() - paused_ticks;
}

void Clock::Resume() {
  if (paused_ticks_ != kPaused) return;
  paused_ticks_ = Ticks() - running_ticks_at_pause_;
  paused_ticks_.notify_all();
}

}  // namespace rocksbench::driver
