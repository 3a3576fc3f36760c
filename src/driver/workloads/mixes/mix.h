#pragma once

#include <span>
#include <vector>

#include "driver/data/random.h"
#include "driver/flags/settings.h"
#include "records/operation_kinds.h"

namespace rocksbench::driver {

// Draws positions in proportion to their weights.
class WeightedChoice {
 public:
  explicit WeightedChoice(const std::vector<double>& weights);

  size_t Next(Random& random) const {
    const uint64_t draw = random() >> 1;
    size_t choice = 0;
    for (const uint64_t end : ends_) choice += draw >= end ? 1 : 0;
    return choice;
  }

 private:
  std::vector<uint64_t> ends_;  // Out of 2^63, up to the last position that has any weight.
};

// What the flags ask of the benchmark mixed.
struct Mix {
  enum Kind {
    kGet,
    kPut,
    kScan,
    kDelete,
    kMultiGet,
    kMerge,
    kUpdate,
    kInsert,
    kDeleteRange,
    kKinds
  };
  static constexpr auto kNames = std::span(kOperationKinds).first<kKinds>();

  // Throws InputError.
  explicit Mix(const Settings& settings);

  std::vector<double> weights = std::vector<double>(kKinds);
  std::vector<double> family_weights;  // Empty leaves the family to the key.
};

}  // namespace rocksbench::driver
