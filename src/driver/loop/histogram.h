#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <vector>

#include "driver/loop/clock.h"
#include "records/result.h"

namespace rocksbench::driver {

// A number that one thread changes and others read, without the cost of a locked instruction.
class OwnedCounter {
 public:
  int64_t Get() const { return value_.load(std::memory_order_relaxed); }
  void Set(int64_t value) { value_.store(value, std::memory_order_relaxed); }
  void Add(int64_t amount) { Set(Get() + amount); }

 private:
  std::atomic<int64_t> value_ = 0;
};

// Latencies are exact below 256 ns. Above that, each doubling has 128 buckets.
struct Buckets {
  static constexpr int kBits = 7;
  static constexpr int kCount = (44 - kBits) << kBits;  // Up to 2.4 hours.

  static int Of(Nanos latency) {
    const auto value = static_cast<uint64_t>(latency);
    const int shift = static_cast<int>(std::bit_width(value | (1U << kBits))) - 1 - kBits;
    return std::min(static_cast<int>((shift << kBits) + (value >> shift)), kCount - 1);
  }
  static Nanos Floor(int bucket) {
    const int shift = std::max(0, (bucket >> kBits) - 1);
    return Nanos{bucket - (shift << kBits)} << shift;
  }
};

// One thread's latencies, which another thread may read meanwhile.
class LatencyRecorder {
 public:
  LatencyRecorder() { min_.Set(kNever); }

  void Add(Nanos latency) {
    latency = std::max<Nanos>(latency, 0);
    counts_[Buckets::Of(latency)].Add(1);
    sum_.store(sum_.load(std::memory_order_relaxed) + static_cast<double>(latency),
               std::memory_order_relaxed);
    if (latency > max_.Get()) [[unlikely]]
      max_.Set(latency);
    if (latency < min_.Get()) [[unlikely]]
      min_.Set(latency);
  }

 private:
  friend class Histogram;
  // Under a rate that is not sustained, latencies add up to more than an integer holds.
  std::atomic<double> sum_ = 0;
  OwnedCounter min_, max_;
  std::array<OwnedCounter, Buckets::kCount> counts_;
};

// Latencies over several threads.
class Histogram {
 public:
  void Add(const LatencyRecorder& recorder);
  // `other` counts `weight` times; -1 takes it away.
  void Add(const Histogram& other, double weight);

  int64_t count() const { return count_; }
  const std::vector<int64_t>& counts() const { return counts_; }
  Real Percentile(double share) const;
  double StandardDeviation() const;
  Latency Summary() const;

 private:
  std::pair<Nanos, Nanos> Range() const;

  std::vector<int64_t> counts_ = std::vector<int64_t>(Buckets::kCount);
  int64_t count_ = 0;
  double sum_ = 0;
  Nanos min_ = kNever;
  Nanos max_ = 0;
};

}  // namespace rocksbench::driver
