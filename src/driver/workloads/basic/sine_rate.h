#pragma once

#include <cmath>

#include "driver/loop/worker.h"

namespace rocksbench::driver {

// Throttles a thread to its share of a * sin(b * seconds + c) + d, in steps.
class SineRate {
 public:
  // `cost` is what one operation takes of the rate. `noise` is a share of a.
  SineRate(Worker& worker, Handle<int64_t> interval_milliseconds, double cost, double noise = 0)
      : pacer_(worker.pacer),
        random_(worker.seed),
        interval_(worker.settings[interval_milliseconds] * 1'000'000),
        a_(worker.settings[flag::kSineA]),
        b_(worker.settings[flag::kSineB]),
        c_(worker.settings[flag::kSineC]),
        d_(worker.settings[flag::kSineD]),
        noise_(noise),
        divisor_(cost * worker.threads) {
    pacer_.Throttle(1);
    Set(0);
  }

  // Call it with each operation.
  void Update() {
    const Nanos now = Clock::Now();
    if (!began_) began_ = now;
    if (now - *began_ >= last_change_ + interval_) Set(now - *began_);
  }

 private:
  // Where the wave is not above zero, the last rate stays.
  void Set(Nanos time) {
    last_change_ = time;
    const double rate =
        a_ * (std::sin(b_ * ToSeconds(time) + c_) + noise_ * (random_.Fraction() - 0.5)) + d_;
    if (rate > 0) pacer_.Throttle(rate / divisor_);
  }

  Pacer& pacer_;
  Random random_;
  Nanos interval_;
  double a_, b_, c_, d_, noise_, divisor_;
  std::optional<Nanos> began_;
  Nanos last_change_ = 0;
};

}  // namespace rocksbench::driver
