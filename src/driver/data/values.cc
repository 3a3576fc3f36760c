#include "driver/data/values.h"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <map>
#include <numeric>
#include <random>

#include "driver/data/random.h"

namespace rocksbench::driver {
namespace {

std::vector<uint32_t> DrawValueSizes(const Settings& settings, uint64_t seed) {
  const std::string distribution = settings[flag::kValueSizeDistributionType];
  if (distribution == "fixed") return {static_cast<uint32_t>(settings[flag::kValueSize])};
  const int64_t least = settings[flag::kValueSizeMin];
  const int64_t most = settings[flag::kValueSizeMax];
  Random random(seed);
  // As in db_bench, the range spans six standard deviations. Boost's draws are the same everywhere.
  boost::random::normal_distribution<double> normal((least + most) / 2.0, (most - least) / 6.0);
  std::vector<uint32_t> sizes(1 << 16);
  for (uint32_t& size : sizes) {
    size = distribution == "uniform"
               ? least + random.Below(most - least + 1)
               : std::clamp<int64_t>(std::llround(normal(random)), least, most);
  }
  return sizes;
}

double MeanOfSizes(const std::vector<uint32_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size());
}

}  // namespace

std::string MakeValuePool(size_t least_size, double compression_ratio) {
  constexpr size_t kPiece = 100;
  const size_t fresh = std::max(1, static_cast<int>(kPiece * compression_ratio));
  std::minstd_rand0 lehmer(301);
  std::string pool;
  while (pool.size() < std::max<size_t>(1 << 20, least_size)) {
    for (size_t i = 0; i < kPiece; ++i) {
      pool += i < fresh ? static_cast<char>(lehmer() % 127) : pool[pool.size() - fresh];
    }
  }
  return pool;
}

double MeanValueSize(const Settings& settings) {
  if (settings[flag::kValueSizeDistributionType] == "fixed") return settings[flag::kValueSize];
  return (settings[flag::kValueSizeMin] + settings[flag::kValueSizeMax]) / 2.0;
}

Values::Values(const Settings& settings, uint64_t seed, const KeySample* sample) {
  if (sample != nullptr && !sample->values().empty() && !settings.Given(flag::kValueSize)) {
    TakeFrom(*sample);
    return;
  }
  common_.sizes = DrawValueSizes(settings, seed);
  common_.pool = MakeValuePool(std::ranges::max(common_.sizes), settings[flag::kCompressionRatio]);
  mean_size_ = MeanOfSizes(common_.sizes);
}

void Values::TakeFrom(const KeySample& sample) {
  for (const KeySample::Entry& value : sample.values()) {
    const bool own = value.family != KeySample::kAnyFamily;
    if (own && value.family >= own_.size()) own_.resize(value.family + 1);
    Stream& stream = own ? own_[value.family] : common_;
    stream.pool.append(sample.Bytes(value).data(), value.size);
    stream.sizes.push_back(value.size);
  }
  own_count_ = static_cast<uint32_t>(own_.size());
  // A family without a value has no key in the sample either.
  for (Stream& stream : own_) {
    if (stream.sizes.empty()) stream.sizes = {0};
  }
  if (common_.sizes.empty()) common_.sizes = {0};
  std::map<uint32_t, double> keys_in;
  for (const KeySample::Entry& key : sample.keys()) ++keys_in[key.family];
  for (const auto& [family, keys] : keys_in) {
    mean_size_ +=
        MeanOfSizes(StreamOf(family).sizes) * keys / static_cast<double>(sample.keys().size());
  }
}

}  // namespace rocksbench::driver
