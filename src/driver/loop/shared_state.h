#pragma once

#include <atomic>
#include <mutex>

#include "driver/db/store.h"
#include "records/result.h"

namespace rocksbench::driver {

// The counter for CPU time that a workload's own helpers took, which is not RocksDB's cost.
inline constexpr std::string_view kHarnessCpuCounter = "harness_cpu_seconds";

// What the threads of one running benchmark have in common. Any thread may call it, but each call
// takes a lock, so a workload does that when it is made or destroyed, not in Step().
class SharedState {
 public:
  SharedState(Store& store, Settings settings, uint64_t seed)
      : store(store), settings(std::move(settings)), seed(seed) {}

  // The benchmark's one T, made as T(job) on first use.
  template <class T>
  T& Get() {
    static const char key = 0;
    const std::lock_guard lock(mutex_);
    std::shared_ptr<void>& slot = shared_[&key];
    if (!slot) slot = std::make_shared<T>(*this);
    return *static_cast<T*>(slot.get());
  }

  // Adds to Result::counters.
  void Count(const std::string& name, double amount) {
    const std::lock_guard lock(mutex_);
    counters_[name] += amount;
  }
  // Sets one of Result::details.
  void Note(const std::string& name, const std::string& text) {
    const std::lock_guard lock(mutex_);
    details_[name] = text;
  }
  void AddNotesTo(Result& result) {
    const std::lock_guard lock(mutex_);
    result.counters.insert(counters_.begin(), counters_.end());
    result.details.insert(details_.begin(), details_.end());
  }

  // Paced threads run at full speed from here until StopSkipping(), or until a memtable is full.
  void StartSkipping() { skip_while_sealed_ = store.jobs().sealed.load(); }
  void StopSkipping() { skip_while_sealed_ = -1; }
  bool skipping() const { return skip_while_sealed_ == store.jobs().sealed; }

  Store& store;
  const Settings settings;
  const uint64_t seed;
  // Set when the foreground has ended or a thread has failed. A workload that waits must watch it.
  alignas(64) std::atomic<bool> stopping = false;

 private:
  std::atomic<int64_t> skip_while_sealed_ = -1;
  alignas(64) std::recursive_mutex mutex_;
  std::map<const void*, std::shared_ptr<void>> shared_;
  std::map<std::string, double> counters_;
  TextMap details_;
};

}  // namespace rocksbench::driver
