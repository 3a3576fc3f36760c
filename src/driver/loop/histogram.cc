#include "driver/loop/histogram.h"

#include <cmath>

namespace rocksbench::driver {

void Histogram::Add(const LatencyRecorder& recorder) {
  min_ = std::min(min_, recorder.min_.Get());
  max_ = std::max(max_, recorder.max_.Get());
  sum_ += recorder.sum_.load(std::memory_order_relaxed);
  for (int bucket = 0; bucket < Buckets::kCount; ++bucket) {
    const int64_t count = recorder.counts_[bucket].Get();
    counts_[bucket] += count;
    count_ += count;
  }
}

void Histogram::Add(const Histogram& other, double weight) {
  if (other.count_ == 0) return;
  for (int bucket = 0; bucket < Buckets::kCount; ++bucket) {
    if (other.counts_[bucket] == 0) continue;
    const int64_t count = std::llround(weight * static_cast<double>(other.counts_[bucket]));
    counts_[bucket] += count;
    count_ += count;
  }
  sum_ += weight * other.sum_;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
}

// The extremes that were seen, unless they have been taken away since.
std::pair<Nanos, Nanos> Histogram::Range() const {
  const auto used = [](int64_t count) { return count > 0; };
  const int first = std::ranges::find_if(counts_, used) - counts_.begin();
  const int past_last = counts_.rend() - std::find_if(counts_.rbegin(), counts_.rend(), used);
  return {std::max(min_, Buckets::Floor(first)),
          past_last == Buckets::kCount ? max_ : std::min(max_, Buckets::Floor(past_last) - 1)};
}

Real Histogram::Percentile(double share) const {
  double rank = share * static_cast<double>(count_);
  for (int bucket = 0; bucket < Buckets::kCount; ++bucket) {
    const auto count = static_cast<double>(counts_[bucket]);
    if (count > 0 && rank <= count) {
      const Nanos low = Buckets::Floor(bucket);
      const Nanos high = Buckets::Floor(bucket + 1) - 1;
      const auto value = low + static_cast<Nanos>(std::round((high - low) * rank / count));
      return std::min(std::max(value, min_), max_);
    }
    rank -= count;
  }
  return std::nullopt;
}

double Histogram::StandardDeviation() const {
  if (count_ == 0) return 0;
  double squares = 0;
  for (int bucket = 0; bucket < Buckets::kCount; ++bucket) {
    const double middle = (Buckets::Floor(bucket) + Buckets::Floor(bucket + 1) - 1) / 2.0;
    squares += counts_[bucket] * std::pow(middle - sum_ / count_, 2);
  }
  return std::sqrt(squares / count_);
}

Latency Histogram::Summary() const {
  if (count_ == 0) return {};
  return {.min = Range().first,
          .mean = sum_ / count_,
          .p50 = Percentile(0.5),
          .p75 = Percentile(0.75),
          .p99 = Percentile(0.99),
          .p999 = Percentile(0.999),
          .p9999 = Percentile(0.9999),
          .max = Range().second};
}

}  // namespace rocksbench::driver
