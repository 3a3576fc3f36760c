#pragma once

#include <array>

#include "driver/data/random.h"
#include "records/result.h"

namespace rocksbench::driver {

// Estimates a thread's ReadStats. RocksDB's perf counters slow every call that they count, so they
// are off but for single calls at random places: the first few hundred, then ever fewer, down to
// one in 128. Each stands for the operations since the one before it.
class ReadSampler {
 public:
  explicit ReadSampler(uint64_t seed) : random_(seed) {}

  // On the thread itself. A level above 1 counts every call, at that PerfLevel; 1 counts none; 0
  // samples.
  void Begin(int64_t perf_level);
  // The count of operations from which Turn() is due.
  int64_t due() const { return due_; }
  // Between two calls, with the thread's operations and iterator moves so far.
  void Turn(int64_t ops, int64_t moves);
  ReadStats End(int64_t ops, int64_t moves);

 private:
  enum Counter { kHits, kMisses, kDataHits, kDataMisses, kVersions, kTombstones, kCounters };
  using Counts = std::array<double, kCounters>;

  static Counts Read(int64_t moves);
  void Open(int64_t ops, int64_t moves);
  void Close(int64_t ops, int64_t moves);

  Random random_;
  int64_t due_ = INT64_MAX;
  bool counting_ = false;
  int64_t samples_ = 0;
  int64_t opened_at_ = 0;
  int64_t covered_ = 0;  // The operations that totals_ stands for.
  Counts at_opening_{}, totals_{};
};

}  // namespace rocksbench::driver
