
#include <cmath>
#include <numeric>
#include <set>
#include <thread>

#include "driver/data/keys.h"
#include "driver/data/values.h"
#include "driver/db/pausing_env.h"
#include "driver/loop/drift.h"
#include "driver/loop/histogram.h"
#include "driver/loop/pacer.h"
#include "support/properties.h"
#include "support/support.h"

namespace rocksbench::driver {
namespace {

constexpr int kDraws = 400'000;

std::vector<double> Shares(const TextMap& flags, uint64_t keys) {
  KeyChooser chooser(Settings(flags), keys, 1);
  std::vector<double> shares(keys);
  for (int i = 0; i < kDraws; ++i) shares.at(chooser.Next()) += 1.0 / kDraws;
  return shares;
}

double ZipfMass(int ranks) {
  double mass = 0;
  for (int rank = 1; rank <= ranks; ++rank) mass += std::pow(rank, -0.99);
  return mass;
}

TEST(Keys, AreDbBenchs) {
  std::string key(12, '0');
  EncodeKey(1, key.data(), key.size());
  EXPECT_EQ(key, std::string("\0\0\0\0\0\0\0\1"
                             "0000",
                             12));
  EncodeKey(0x010203, key.data(), 2);
  EXPECT_EQ(key.substr(0, 2), "\2\3");
}

TEST(Keys, UniformIsFlat) {
  for (const double share : Shares({}, 50)) EXPECT_NEAR(share, 0.02, 0.001);
}

TEST(Keys, LatestFollowsZipfFromTheTop) {
  const std::vector<double> shares = Shares({{"key_distribution", "latest"}}, 100'000);
  for (const int ranks : {1, 2, 10, 1000, 30'000}) {
    EXPECT_NEAR(std::accumulate(shares.end() - ranks, shares.end(), 0.0),
                ZipfMass(ranks) / ZipfMass(100'000), 0.003);
  }
}

TEST(Keys, ZipfianScattersItsHotKeys) {
  std::vector<double> shares = Shares({{"key_distribution", "zipfian"}}, 10'000);
  EXPECT_LT(std::accumulate(shares.begin() + 1, shares.begin() + 100, 0.0), 0.03);
  std::ranges::sort(shares, std::greater());
  EXPECT_NEAR(std::accumulate(shares.begin(), shares.begin() + 10, 0.0),
              ZipfMass(10) / ZipfMass(10'000), 0.003);
}

TEST(Keys, TheHotSetGetsItsShare) {
  std::vector<double> shares =
      Shares({{"key_distribution", "hotset"}, {"hot_op_fraction", "0.8"}}, 1000);
  std::ranges::sort(shares, std::greater());
  EXPECT_NEAR(shares[0], 0.08, 0.003);
  EXPECT_NEAR(shares[9], 0.08, 0.003);
  EXPECT_LT(shares[10], 0.001);
}

RC_GTEST_PROP(Keys, EveryDistributionStaysInRange, (uint64_t seed)) {
  const uint64_t count =
      *rc::gen::oneOf(rc::gen::inRange<uint64_t>(1, 50), rc::gen::inRange<uint64_t>(1, 1ULL << 40));
  const std::string name = *rc::gen::element<std::string>("uniform", "zipfian", "latest", "hotset");
  KeyChooser chooser(Settings(TextMap{{"key_distribution", name}}), count, seed);
  for (int i = 0; i < 200; ++i) RC_ASSERT(chooser.Next() < count);
}

RC_GTEST_PROP(Keys, APermutationHitsEachOnce, (uint64_t seed)) {
  const uint64_t count = *rc::gen::inRange<uint64_t>(1, 600);
  const Permutation permutation(count, seed);
  std::set<uint64_t> seen;
  for (uint64_t i = 0; i < count; ++i) seen.insert(permutation.At(i));
  RC_ASSERT(seen.size() == count);
  RC_ASSERT(*seen.rbegin() == count - 1);
}

TEST(Values, ThePoolIsThatOfDbBench89) {
  const std::string pool = MakeValuePool(0, 0.5);
  EXPECT_EQ(pool.substr(0, 4), "\x74\x10\x1c\x3c");
  EXPECT_EQ(pool.substr(0, 50), pool.substr(50, 50));
  EXPECT_NE(pool.substr(0, 50), pool.substr(100, 50));
}

TEST(Values, SizesFollowTheirDistribution) {
  for (const auto& [name, deviation] : {std::pair("uniform", 173.5), std::pair("normal", 100.0)}) {
    Values values(Settings({{"value_size_distribution_type", name},
                            {"value_size_min", "100"},
                            {"value_size_max", "700"}}),
                  1);
    double squares = 0;
    for (int i = 0; i < 50'000; ++i) {
      const double offset = static_cast<double>(values.Next().size()) - 400;
      ASSERT_LE(std::abs(offset), 300);
      squares += offset * offset;
    }
    EXPECT_NEAR(values.mean_size(), 400, 3);
    EXPECT_NEAR(std::sqrt(squares / 50'000), deviation, 2);
  }
}

Histogram HistogramOf(const std::vector<Nanos>& samples) {
  const auto recorder = std::make_unique<LatencyRecorder>();
  for (const Nanos sample : samples) recorder->Add(sample);
  Histogram histogram;
  histogram.Add(*recorder);
  return histogram;
}

TEST(Histogram, KeepsLatenciesUnderAMicrosecondApart) {
  const Histogram histogram = HistogramOf({300, 300, 700, 700});
  EXPECT_NEAR(*histogram.Percentile(0.25), 300, 2);
  EXPECT_NEAR(*histogram.Percentile(0.99), 700, 4);
  EXPECT_EQ(HistogramOf({}).Summary().p50, std::nullopt);
}

RC_GTEST_PROP(Histogram, PercentilesAreWithinOnePercent, ()) {
  auto samples = *rc::gen::nonEmpty(
      rc::gen::container<std::vector<Nanos>>(rc::gen::inRange<Nanos>(0, 1LL << 42)));
  const double share = *rc::gen::inRange(1, 1000) / 1000.0;
  std::ranges::sort(samples);
  const double exact = samples[static_cast<size_t>(std::ceil(share * samples.size())) - 1];
  RC_ASSERT(std::abs(*HistogramOf(samples).Percentile(share) - exact) <= exact / 100);
}

TEST(Drift, ComparesTheHalvesOfALongRun) {
  DriftMeter meter;
  const Nanos end = ToNanos(1024 * 0.05);
  const auto ops_at = [&](Nanos time) {
    return time / 1000 + std::max<Nanos>(0, time - end / 2) / 2000;
  };
  for (Nanos time = meter.next_due(); time < end; time = meter.next_due())
    meter.Add(time, ops_at(time));
  EXPECT_NEAR(*meter.Drift(end, ops_at(end)), 1.5, 0.02);
}

// Plays a thread whose operations take 1 µs, on made-up time, with one freeze.
TEST(Pacer, AFreezeCountsForEverySlotThatItCovers) {
  const std::atomic<bool> stopping = false;
  const auto pacer = std::make_unique<Pacer>(stopping, 1);
  pacer->Schedule(1000, false, 0);
  std::vector<Nanos> latencies;
  Nanos now = 0;
  for (int slot = 0; slot < 10'000; ++slot) {
    Nanos start = std::max(now, slot * ToNanos(0.001)) + (slot == 3000 ? ToNanos(1) : 0);
    now = start + 1000;
    pacer->Finish(1, start, now);
    latencies.push_back(now - start);
  }
  EXPECT_NEAR(*HistogramOf(latencies).Percentile(0.99), 0.9e9, 0.01e9);
  Histogram service;
  service.Add(pacer->service());
  EXPECT_EQ(service.Summary().max, 1000);
}

TEST(Pacer, PoissonGapsAreExponential) {
  const std::atomic<bool> stopping = false;
  const auto pacer = std::make_unique<Pacer>(stopping, 1);
  pacer->Schedule(1e6, true, 0);
  std::vector<Nanos> gaps;
  for (Nanos last = 0; gaps.size() < 100'000;) {
    Nanos slot = 0, end = 0;
    pacer->Finish(1, slot, end);
    gaps.push_back(slot - std::exchange(last, slot));
  }
  const Histogram histogram = HistogramOf(gaps);
  EXPECT_NEAR(*histogram.Summary().mean, 1000, 15);
  EXPECT_NEAR(*histogram.Percentile(0.5), 693, 15);
}

TEST(Clock, RocksDbSeesNoTimePassBetweenTurns) {
  Clock::Calibrate();
  const Nanos real_start = ReadSystemClock(CLOCK_MONOTONIC);
  const uint64_t start = PausingEnv()->NowNanos();
  Clock::Pause();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  Clock::Resume();
  const Nanos seen = PausingEnv()->NowNanos() - start;
  EXPECT_GE(seen, -100'000);
  EXPECT_LE(seen, ReadSystemClock(CLOCK_MONOTONIC) - real_start - ToNanos(0.099));
}

}  // namespace
}  // namespace rocksbench::driver
