#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>
#include <limits>

#if defined(__x86_64__)
#include <x86intrin.h>
#endif

namespace rocksbench::driver {

using Nanos = int64_t;
inline constexpr Nanos kNever = std::numeric_limits<Nanos>::max();

constexpr Nanos ToNanos(double seconds) { return static_cast<Nanos>(seconds * 1e9); }
constexpr double ToSeconds(Nanos nanos) { return static_cast<double>(nanos) / 1e9; }

inline Nanos ReadSystemClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// The time for which this process has been running. It stands still between turns, and a thread
// that reads it then waits for the next turn.
class Clock {
 public:
  // Call once, before any other thread runs. Takes 10 ms.
  static void Calibrate();

  static Nanos Now() {
    return Read(
        [](int64_t paused_ticks) { return TicksToNanos(Ticks() - first_tick_ - paused_ticks); });
  }

  // Another clock's reading in nanoseconds, less the time spent between turns.
  template <class Source>
  static Nanos WithoutPauses(Source source) {
    return Read([&](int64_t paused_ticks) { return source() - TicksToNanos(paused_ticks); });
  }

  static void SleepUntil(Nanos time);

  // For one thread only, which must not read the clock or call RocksDB in between. Each does
  // nothing when the clock is already in that state.
  static void Pause();
  static void Resume();

 private:
  static constexpr int64_t kPaused = -1;

  // The second load catches a pause that fell between the first and the reading.
  template <class Reading>
  static Nanos Read(Reading reading) {
    while (true) {
      const int64_t paused_ticks = paused_ticks_.load(std::memory_order_acquire);
      const Nanos time = reading(paused_ticks);
      if (paused_ticks != kPaused && paused_ticks == paused_ticks_.load(std::memory_order_acquire))
          [[likely]] {
        return time;
      }
      paused_ticks_.wait(kPaused);
    }
  }

  static int64_t Ticks() {
#if defined(__x86_64__)
    if (counter_is_steady_) [[likely]]
      return static_cast<int64_t>(__rdtsc());
#endif
    return ReadSystemClock(CLOCK_MONOTONIC);
  }

  static Nanos TicksToNanos(int64_t ticks) {
    return static_cast<Nanos>(static_cast<double>(ticks) * nanos_per_tick_);
  }

  alignas(64) static inline std::atomic<int64_t> paused_ticks_ = 0;
  static inline bool counter_is_steady_ = false;
  static inline double nanos_per_tick_ = 1;
  static inline int64_t first_tick_ = 0;
  static inline int64_t running_ticks_at_pause_ = 0;
};

}  // namespace rocksbench::driver
