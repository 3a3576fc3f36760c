#pragma once

#include <atomic>
#include <functional>

#include "driver/data/random.h"
#include "driver/loop/histogram.h"

namespace rocksbench::driver {

// Decides when one thread's operations start, for threads that do not run flat out.
class Pacer {
 public:
  // While `skipping` says so, it lets operations through at once and keeps no account of them.
  Pacer(
      const std::atomic<bool>& stopping, uint64_t seed,
      std::function<bool()> skipping = [] { return false; })
      : stopping_(stopping), skipping_(std::move(skipping)), random_(seed) {}

  // Open-loop load: every slot is served, and latency runs from the slot's time. `phase`, from 0
  // to 1, staggers the threads.
  void Schedule(double ops_per_second, bool poisson, double phase);
  // Moves the next slot of a schedule to this many nanoseconds after its beginning.
  void SetDue(double nanos) { due_ = nanos; }
  // A ceiling: operations are released once a `period`, and lost time is soon forgiven.
  void Throttle(double ops_per_second, Nanos period = ToNanos(0.001));
  // Burns this share of each operation's time after it.
  void AddExtraWork(double share) { extra_share_ = share; }

  bool active() const { return gap_ > 0 || extra_share_ > 0; }
  bool scheduled() const { return scheduled_; }
  double ops_per_second() const { return gap_ > 0 ? 1e9 / gap_ : 0; }
  bool behind() const { return behind_.load(std::memory_order_relaxed); }
  Nanos spin_nanos() const { return spin_nanos_.Get(); }  // CPU that waiting took.
  Nanos extra_nanos() const { return extra_nanos_; }      // Time that extra work took.
  const LatencyRecorder& service() const { return service_; }

  void Begin(Nanos now) { begin_ = now; }
  // Returns the time at which the next operation may start, or the deadline has come.
  Nanos Wait(Nanos now, Nanos deadline);
  // Accounts for an operation, and moves `start` and `end` to what its latency covers.
  void Finish(int64_t ops, Nanos& start, Nanos& end);

 private:
  Nanos Sleep(Nanos now, Nanos until);
  Nanos BurnExtraWork(Nanos start, Nanos end);

  const std::atomic<bool>& stopping_;
  std::function<bool()> skipping_;
  Random random_;
  bool scheduled_ = false;
  bool poisson_ = false;
  double gap_ = 0;  // Nanoseconds between operations.
  double due_ = 0;  // The next operation's time, since begin_.
  Nanos period_ = 0;
  Nanos begin_ = 0;
  OwnedCounter spin_nanos_;
  std::atomic<bool> behind_ = false;
  Nanos extra_nanos_ = 0;
  double extra_share_ = 0;
  double extra_owed_ = 0;
  LatencyRecorder service_;
};

}  // namespace rocksbench::driver
