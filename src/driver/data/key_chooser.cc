#include "driver/data/key_chooser.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace rocksbench::driver {

KeyChooser::KeyChooser(const Settings& settings, uint64_t count, uint64_t seed)
    : random_(seed), count_(count) {
  const std::string distribution = settings[flag::kKeyDistribution];
  if (distribution == "uniform" || count == 1) return;
  uniform_ = false;
  latest_ = distribution == "latest";
  // A step near the golden section spreads neighbouring ranks most evenly.
  stride_ = static_cast<uint64_t>(static_cast<double>(count) * 0.6180339887);
  while (std::gcd(stride_, count) != 1) ++stride_;

  if (distribution == "hotset") {
    const uint64_t hot =
        std::clamp<uint64_t>(std::llround(count * settings[flag::kHotKeyFraction]), 1, count - 1);
    const double share = settings[flag::kHotOpFraction];
    SetBands({{0, hot, share}, {hot, count - hot, 1 - share}});
    return;
  }
  // The first ranks are exact. Later bands span 1/64 of their rank, so chances within one differ
  // from Zipf's by under 1% at the usual skew.
  const double exponent = settings[flag::kZipfExponent];
  std::vector<Band> bands;
  for (uint64_t first = 0; first < count; first += bands.back().size) {
    const uint64_t size = std::clamp<uint64_t>(first / 64, 1, count - first);
    bands.push_back({first, size, size * std::pow(first + (size + 1) / 2.0, -exponent)});
  }
  SetBands(std::move(bands));
}

void KeyChooser::SetBands(std::vector<Band> bands) {
  bands_ = std::move(bands);
  double total = 0;
  for (const Band& band : bands_) total += band.weight;
  std::vector<uint16_t> light, heavy;
  for (size_t i = 0; i < bands_.size(); ++i) {
    const auto index = static_cast<uint16_t>(i);
    bands_[i].weight *= bands_.size() / total;
    (bands_[i].weight < 1 ? light : heavy).push_back(index);
    columns_.push_back({0, {index, index}});
  }
  while (!light.empty() && !heavy.empty()) {
    const uint16_t own = light.back();
    const uint16_t other = heavy.back();
    light.pop_back();
    columns_[own] = {static_cast<uint32_t>(bands_[own].weight * 0x1p32), {own, other}};
    bands_[other].weight -= 1 - bands_[own].weight;
    if (bands_[other].weight < 1) {
      heavy.pop_back();
      light.push_back(other);
    }
  }
}

void KeyChooser::DrawAsPointReads(const Settings& settings) {
  if (uniform_) exp_range_ = settings[flag::kReadRandomExpRange];
  run_step_ = settings[flag::kMultireadStride];
  if (run_step_ > 0) run_length_ = settings[flag::kBatchSize];
  if (exp_range_ > 0 || run_length_ > 0) uniform_ = false;
}

uint64_t KeyChooser::DrawExponential() {
  constexpr uint64_t kScatteringPrime = 0x5bd1e995;
  const double rank = std::exp(-random_.Fraction() * exp_range_) * static_cast<double>(count_);
  return static_cast<uint64_t>(rank) * kScatteringPrime % count_;
}

uint64_t KeyChooser::InRun(uint64_t drawn) {
  if (run_left_ == 0) {
    const uint64_t span = std::min(count_, (run_length_ - 1) * run_step_ + 1);
    run_next_ = std::min(drawn, count_ - span);
    run_left_ = run_length_;
  }
  --run_left_;
  return std::exchange(run_next_, run_next_ + run_step_) % count_;
}

void KeyChooser::DrawSkewed() {
  if (!bands_.empty()) {
    DrawFromBands();
  } else {
    for (uint64_t& key : drawn_) key = exp_range_ > 0 ? DrawExponential() : random_.Below(count_);
  }
  if (run_length_ > 0) {
    for (uint64_t& key : drawn_) key = InRun(key);
  }
  next_drawn_ = 0;
}

void KeyChooser::DrawFromBands() {
  for (uint64_t& key : drawn_) {
    const uint64_t bits = random_();
    const Column& column = columns_[((bits >> 32) * columns_.size()) >> 32];
    const Band& band = bands_[column.bands[static_cast<uint32_t>(bits) >= column.own_share]];
    const uint64_t rank = band.first + random_.Below(band.size);
    key = latest_ ? count_ - 1 - rank : static_cast<uint64_t>(Uint128{rank} * stride_ % count_);
  }
}

Permutation::Permutation(uint64_t count, uint64_t seed)
    : count_(count), seed_(seed), half_bits_((static_cast<int>(std::bit_width(count)) + 1) / 2) {}

// A Feistel network shuffles a power of two; walking its cycle brings the result back into range.
uint64_t Permutation::At(uint64_t index) const {
  const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
  do {
    uint64_t left = index >> half_bits_;
    uint64_t right = index & mask;
    for (uint64_t round = 0; round < 4; ++round) {
      left = std::exchange(right, left ^ (Random::Mix(right + seed_ + (round << 40)) & mask));
    }
    index = (left << half_bits_) | right;
  } while (index >= count_);
  return index;
}

}  // namespace rocksbench::driver
