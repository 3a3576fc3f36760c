#include "run_fixture.h"

namespace rocksbench::test {
namespace {

using testing::HasSubstr;

class CapacityTest : public RunTest {
 protected:
  Ran Capacity(const std::string& words) const {
    return Execute(Rocksbench(Args{"capacity", "--out", Out()} + Split(words, ' ')));
  }
};

TEST_F(CapacityTest, FindsEachArmsRateAndResumes) {
  const std::string words =
      kTiny + " --steps readrandom --vary bloom_bits=0,10 --limit p50=10s --format json";
  ASSERT_EQ(Capacity(words + " --trials 4").status, 0);
  const Ran ran = Capacity(words + " --trials 10 --resume");
  ASSERT_EQ(ran.status, 0) << ran.err;
  const Json report = Json::parse(ran.out);
  ASSERT_EQ(report["cells"].size(), 2);
  for (const Json& cell : report["cells"]) {
    EXPECT_EQ(cell["condition"], "");
    EXPECT_LT(cell["capacity"]["rate_low"], cell["capacity"]["rate"]);
    EXPECT_LT(cell["capacity"]["rate"], cell["capacity"]["rate_high"]);
  }
  EXPECT_GT(report["cells"][1]["ratio"], 0);
  EXPECT_EQ(Stored().measurements.size(), 2 * (1 + 10));
  EXPECT_THAT(ReadFile(Out() + "/report.html"), HasSubstr("Latency against load"));
}

TEST_F(CapacityTest, SaysThatNoRateHoldsAnImpossibleLimit) {
  const Ran ran = Capacity(kTiny + " --steps readrandom --limit p50=1ns");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("no rate holds the limits"));
  EXPECT_EQ(Cells()[0]["capacity"], nullptr);
}

TEST_F(CapacityTest, RefusesWhatItCannotSearch) {
  for (const auto& [words, message] :
       TextMap{{"--limit p99=1ms --set rate=100", "chooses the rate"},
               {"--limit space=1GiB", "may name p50"},
               {"--limit p99=2x", "the bound itself"},
               {"--limit p99=1", "needs a unit"}}) {
    const Ran ran = Capacity(words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace rocksbench::test
