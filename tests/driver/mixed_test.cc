#include <regex>

#include "driver/workloads/mixes/mix.h"
#include "support/driver_fixture.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

using Mixed = DriverTest;

double TickerIn(const DriverRun& run, const std::string& name) {
  const std::string label = "rocksdb." + name + " COUNT : ";
  return std::stod(run.out.substr(run.out.find(label) + label.size(), 20));
}

TEST_F(Mixed, SharesHoldByRocksDbsOwnTickers) {
  constexpr double kOps = 40'000, kOnePercent = kOps / 100;
  Drive("--benchmarks=fillseq --num=2000");
  const DriverRun run = Drive(
      "--benchmarks=mixed --use_existing_db --num=2000 --reads=20000 --threads=2 --statistics "
      "--batch_size=4 "
      "--mix=get=50:put=20:scan=10:multiget=15:update=5 --absent_fraction=0.2 --scan_length=1 "
      "--scan_length_max=3");
  const Result& result = run.results[0];
  EXPECT_TRUE(result.valid);
  EXPECT_NEAR(TickerIn(run, "number.keys.read"), 0.55 * kOps, kOnePercent);
  EXPECT_NEAR(TickerIn(run, "number.keys.written"), 0.25 * kOps, kOnePercent);
  EXPECT_NEAR(TickerIn(run, "number.db.seek"), 0.1 * kOps, kOnePercent);
  EXPECT_NEAR(TickerIn(run, "number.db.next") / TickerIn(run, "number.db.seek"), 2, 0.05);
  EXPECT_NEAR(
      TickerIn(run, "number.multiget.keys.found") / TickerIn(run, "number.multiget.keys.read"), 0.8,
      0.01);
  EXPECT_EQ(result.operations.at("multiget").ops, TickerIn(run, "number.multiget.get"));
  EXPECT_EQ(result.operations.at("scan").ops, TickerIn(run, "number.db.seek"));
  ASSERT_EQ(result.operations.size(), 5);
  double nanos = 0;
  for (const auto& [kind, stats] : result.operations) nanos += stats.ops * *stats.latency_ns.mean;
  EXPECT_NEAR(nanos / kOps / *result.latency_ns.mean, 1, 1e-6);
}

TEST_F(Mixed, TheLiveDataKeepsItsSizeUnlessItInserts) {
  const std::string flags =
      " --num=3000 --reads=10000 --num_column_families=3 --range_tombstone_width=5";
  const auto left = [&](const std::string& benchmarks) {
    return Drive("--benchmarks=fillseq," + benchmarks + flags).results;
  };
  EXPECT_NEAR(*left("mixed,readseq --mix=put=60:delete=30:deleterange=2")[2].ops, 3000, 40);
  const std::vector<Result> grown =
      left("mixed[-X2],readseq --mix=get=90:insert=10 --key_distribution=latest");
  EXPECT_EQ(grown[3].ops,
            3000 + grown[1].operations.at("insert").ops + grown[2].operations.at("insert").ops);
  EXPECT_EQ(grown[2].found, grown[2].operations.at("get").ops);
}

TEST_F(Mixed, FamiliesGetTheirWeightsWithNumberedKeysAndWithOwnKeys) {
  const std::string flags = " --num=3001 --num_column_families=3";
  for (const std::string keys : {"", " --use_existing_keys"}) {
    Drive("--benchmarks=fillseq,flush" + flags);
    const DriverRun run = Drive(fmt::format(
        "--benchmarks=mixed,flush,sstables --use_existing_db --mix=insert=1 --reads=30000 "
        "--column_family_weights=0:1:3 --compression_type=none{}{}",
        flags, keys));
    // A family lists its new file first, whose size tells its share of the inserts.
    std::vector<double> sizes;
    const std::regex file(R"(\n \d+:(\d+)\[)");
    for (std::sregex_iterator match(run.out.begin(), run.out.end(), file), end; match != end;
         ++match)
      sizes.push_back(std::stod((*match)[1]));
    ASSERT_EQ(sizes.size(), 5) << run.out;
    EXPECT_NEAR(sizes[3] / (sizes[1] + sizes[3]), 0.75, 0.01) << keys;
  }
}

TEST_F(Mixed, AMixThatCannotRunIsRefusedWithItsCause) {
  for (const auto& [flag, cause] : TextMap{{"--mix=gte=1", "get"},
                                           {"--mix=get", "write mix="},
                                           {"--mix=get=-1", "no weight"},
                                           {"--mix=get=nan", "no weight"},
                                           {"--mix=get=0", "no operation"},
                                           {"--mix=get=9:delete=1", "would run out"},
                                           {"--mix=merge=1", "merge operator"},
                                           {"--column_family_weights=1:2", "one for each"}}) {
    const DriverRun run = Try("--benchmarks=mixed " + flag);
    EXPECT_EQ(run.status, 2) << flag;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

RC_GTEST_PROP(WeightedChoice, NeverDrawsAWeightOfZero, (uint64_t seed)) {
  auto weights = *rc::gen::container<std::vector<double>>(rc::gen::element(0.0, 0.1, 7.0));
  weights.insert(weights.begin() + *rc::gen::inRange<size_t>(0, weights.size() + 1), 0.3);
  const driver::WeightedChoice choice(weights);
  driver::Random random(seed);
  for (int i = 0; i < 100; ++i) RC_ASSERT(weights.at(choice.Next(random)) > 0);
}

}  // namespace
}  // namespace rocksbench::test
