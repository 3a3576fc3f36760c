#pragma once

#include <deque>

#include "driver/data/keys.h"
#include "driver/loop/worker.h"
#include "driver/workloads/mixes/mix.h"

namespace rocksbench::driver {

// Numbers the keys that mixed inserts, over all its threads.
struct Insertions {
  // Each insert takes a sequence number, so none of an earlier run lies this high.
  explicit Insertions(SharedState& shared)
      : first(shared.settings[flag::kNum] + shared.store.db().GetLatestSequenceNumber()) {}
  const uint64_t first;
  alignas(64) std::atomic<uint64_t> count = 0;
};

// One thread's choice of key numbers for mixed.
class MixedKeys {
 public:
  MixedKeys(Worker& worker, const Mix& mix, Keys& keys);

  // One of the loaded keys.
  uint64_t Loaded() {
    const uint64_t number = keys_.chooser().Next();
    return families_ ? InDrawnFamily(number) : number;
  }
  // The same, but under the distribution latest it follows the inserts.
  uint64_t ToRead() { return follows_inserts_ ? Recent() : Loaded(); }
  // Puts bring deleted keys back first, oldest first, so that the live data keeps its size.
  uint64_t ToPut() {
    if (deleted_.empty()) return Loaded();
    const uint64_t number = deleted_.front();
    deleted_.pop_front();
    return number;
  }
  void NoteDeleted(uint64_t number) { deleted_.push_back(number); }
  Key New();

 private:
  uint64_t InDrawnFamily(uint64_t number);
  uint64_t Recent();

  Keys& keys_;
  Random random_;
  Insertions& insertions_;
  bool sampled_, follows_inserts_;
  std::optional<WeightedChoice> families_;
  std::vector<uint64_t> family_starts_;  // In a sample, which is sorted by family.
  std::deque<uint64_t> deleted_;
  std::string new_key_;
};

}  // namespace rocksbench::driver
