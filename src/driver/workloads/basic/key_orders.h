#pragma once

#include <deque>

#include "driver/data/keys.h"
#include "driver/loop/worker.h"

// A key order gives key numbers until it is Done(). Next() counts against its length; Spare()
// takes a number that does not, for a range tombstone to start at.
namespace rocksbench::driver {

// As in db_bench, writes=0 means num.
inline int64_t WriteQuota(const Settings& settings) {
  return settings[flag::kWrites] <= 0 ? settings[flag::kNum] : settings[flag::kWrites];
}

// The numbers that a writer draws from.
inline uint64_t WrittenRange(const Worker& worker) {
  const Settings& settings = worker.settings;
  if (const KeySample* sample = worker.store.sample()) return sample->keys().size();
  if (!worker.foreground && settings[flag::kBgwriterNum] > 0) return settings[flag::kBgwriterNum];
  const bool deletes_ranges = worker.foreground && settings[flag::kWritesPerRangeTombstone] > 0;
  return settings[flag::kNum] + (deletes_ranges ? settings[flag::kMaxNumRangeTombstones] : 0);
}

class RandomOrder {
 public:
  explicit RandomOrder(Worker& worker)
      : chooser_(worker.settings, WrittenRange(worker), worker.seed) {}
  static bool Done() { return false; }
  uint64_t Next() { return chooser_.Next(); }
  uint64_t Spare() { return chooser_.Next(); }

 private:
  KeyChooser chooser_;
};

// Each thread takes its own part of the range, so no key is written twice.
class AscendingOrder {
 public:
  explicit AscendingOrder(Worker& worker) : AscendingOrder(worker, WriteQuota(worker.settings)) {}
  AscendingOrder(Worker& worker, uint64_t length) {
    const auto bound = [&](int thread) {
      return static_cast<uint64_t>(Uint128{length} * thread / worker.threads);
    };
    next_ = bound(worker.index);
    end_ = bound(worker.index + 1);
  }
  bool Done() const { return next_ == end_; }
  uint64_t Next() { return next_++; }
  uint64_t Spare() {
    ++end_;
    return next_++;
  }

 protected:
  void Shorten() { --end_; }

 private:
  uint64_t next_, end_;
};

class ShuffledOrder : public AscendingOrder {
 public:
  explicit ShuffledOrder(Worker& worker) : ShuffledOrder(worker, WriteQuota(worker.settings)) {}
  ShuffledOrder(Worker& worker, uint64_t length)
      : AscendingOrder(worker, length), permutation_(WrittenRange(worker), worker.shared.seed) {}
  uint64_t Next() { return permutation_.At(AscendingOrder::Next()); }
  uint64_t Spare() { return permutation_.At(AscendingOrder::Spare()); }

 private:
  Permutation permutation_;
};

// Shuffled, but with overwrite_probability it gives a recent number again.
class RepeatingOrder : public ShuffledOrder {
 public:
  explicit RepeatingOrder(Worker& worker)
      : ShuffledOrder(worker),
        random_(worker.seed),
        chance_(worker.settings[flag::kOverwriteProbability]),
        window_(worker.settings[flag::kOverwriteWindowSize]) {}

  uint64_t Next() {
    if (!recent_.empty() && random_.Fraction() < chance_) {
      Shorten();
      return recent_[random_.Below(recent_.size())];
    }
    if (recent_.size() == window_) recent_.pop_front();
    return recent_.emplace_back(ShuffledOrder::Next());
  }

 private:
  Random random_;
  double chance_;
  size_t window_;
  std::deque<uint64_t> recent_;
};

}  // namespace rocksbench::driver
