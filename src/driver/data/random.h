#pragma once

#include <cstdint>

namespace rocksbench::driver {

__extension__ using Uint128 = unsigned __int128;

// SplitMix64: a few cycles a number, where std::mt19937_64 takes several times as long and 2.5 KB
// of cache. It works with the standard distributions.
class Random {
 public:
  using result_type = uint64_t;
  explicit Random(uint64_t seed) : state_(Mix(seed)) {}
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }

  uint64_t operator()() { return Mix(state_ += 0x9E3779B97F4A7C15); }
  // Uniform over [0, limit).
  uint64_t Below(uint64_t limit) {
    return static_cast<uint64_t>((Uint128{(*this)()} * limit) >> 64);
  }
  // Uniform over [0, 1).
  double Fraction() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  static constexpr uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

 private:
  uint64_t state_;
};

}  // namespace rocksbench::driver
