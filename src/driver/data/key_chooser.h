#pragma once

#include <array>
#include <vector>

#include "driver/data/random.h"
#include "driver/flags/settings.h"

namespace rocksbench::driver {

// Draws key numbers in [0, count) as key_distribution says.
class KeyChooser {
 public:
  KeyChooser(const Settings& settings, uint64_t count, uint64_t seed);

  // db_bench's flags that only its point reads obey: read_random_exp_range and multiread_stride.
  void DrawAsPointReads(const Settings& settings);

  uint64_t Next() {
    if (uniform_) [[likely]]
      return random_.Below(count_);
    if (next_drawn_ == drawn_.size()) DrawSkewed();
    return drawn_[next_drawn_++];
  }

 private:
  // A run of ranks that are taken as equally likely.
  struct Band {
    uint64_t first, size;
    double weight;
  };
  // A column of Walker's alias table: one of two bands, in one step and without a search.
  struct Column {
    uint32_t own_share;  // Out of 2^32.
    std::array<uint16_t, 2> bands;
  };

  void SetBands(std::vector<Band> bands);
  void DrawSkewed();
  void DrawFromBands();
  uint64_t DrawExponential();
  uint64_t InRun(uint64_t drawn);

  Random random_;
  uint64_t count_;
  bool uniform_ = true;
  bool latest_ = false;
  uint64_t stride_ = 1;  // Scatters ranks over the keys, so that hot keys do not share blocks.
  double exp_range_ = 0;
  // With multiread_stride, only the first key of each run is drawn.
  uint64_t run_length_ = 0, run_step_ = 0, run_left_ = 0, run_next_ = 0;
  std::vector<Band> bands_;
  std::vector<Column> columns_;
  // Drawn a few at a time, which overlaps their long chains of multiplications.
  std::array<uint64_t, 8> drawn_{};
  size_t next_drawn_ = drawn_.size();
};

// The numbers in [0, count) in a shuffled order, in constant memory.
class Permutation {
 public:
  Permutation(uint64_t count, uint64_t seed);
  uint64_t At(uint64_t index) const;

 private:
  uint64_t count_, seed_;
  int half_bits_;
};

}  // namespace rocksbench::driver
