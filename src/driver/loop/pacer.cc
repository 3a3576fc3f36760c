#include "driver/loop/pacer.h"

#include <sys/prctl.h>

#include <boost/random/exponential_distribution.hpp>
#include <utility>

namespace rocksbench::driver {

void Pacer::Schedule(double ops_per_second, bool poisson, double phase) {
  scheduled_ = true;
  poisson_ = poisson;
  gap_ = 1e9 / ops_per_second;
  due_ = gap_ * phase;
  prctl(PR_SET_TIMERSLACK, 1);
}

void Pacer::Throttle(double ops_per_second, Nanos period) {
  gap_ = 1e9 / ops_per_second;
  period_ = period;
}

Nanos Pacer::Sleep(Nanos now, Nanos until) {
  constexpr Nanos kNoticesStopWithin = ToNanos(0.01);
  for (; now < until && !stopping_ && !skipping_(); now = Clock::Now()) {
    Clock::SleepUntil(std::min(until, now + kNoticesStopWithin));
  }
  return now;
}

Nanos Pacer::Wait(Nanos now, Nanos deadline) {
  if (gap_ == 0) return now;
  if (skipping_()) due_ = static_cast<double>(now - begin_);
  constexpr Nanos kLate = ToNanos(0.005);
  behind_.store(now - begin_ - static_cast<Nanos>(due_) > period_ + kLate,
                std::memory_order_relaxed);
  if (!scheduled_) {
    constexpr Nanos kRecoverable = ToNanos(0.1);
    due_ = std::max(due_, static_cast<double>(now - begin_ - std::max(period_, kRecoverable)));
    return Sleep(now, std::min(deadline, begin_ + static_cast<Nanos>(due_) / period_ * period_));
  }
  // Waking late would count as latency, so the last stretch is spun.
  constexpr Nanos kSpin = 200'000;
  constexpr Nanos kPreempted = 5'000;
  const Nanos slot = std::min(deadline, begin_ + static_cast<Nanos>(due_));
  now = Sleep(now, slot - kSpin);
  while (now < slot && !stopping_ && !skipping_()) {
    const Nanos before = std::exchange(now, Clock::Now());
    if (now - before < kPreempted) spin_nanos_.Add(now - before);
  }
  return now;
}

// Whatever one burn overshoots comes off the next, so the share holds for short operations too.
Nanos Pacer::BurnExtraWork(Nanos start, Nanos end) {
  extra_owed_ += extra_share_ * static_cast<double>(end - start);
  Nanos now = end;
  while (static_cast<double>(now - end) < extra_owed_) now = Clock::Now();
  extra_owed_ -= static_cast<double>(now - end);
  extra_nanos_ += now - end;
  // Being preempted while burning earns no credit.
  extra_owed_ = std::max(extra_owed_, -1000.0);
  return now;
}

void Pacer::Finish(int64_t ops, Nanos& start, Nanos& end) {
  if (extra_share_ > 0) end = BurnExtraWork(start, end);
  if (scheduled_) {
    service_.Add(end - start);
    start = begin_ + static_cast<Nanos>(due_);
  }
  const double spacing = poisson_ ? boost::random::exponential_distribution<double>()(random_) : 1;
  due_ += gap_ * spacing * static_cast<double>(ops);
}

}  // namespace rocksbench::driver
