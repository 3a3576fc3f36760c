#include "base/units.h"

#include <rapidcheck.h>

#include "base/error.h"
#include "base/text.h"
#include "support/support.h"

namespace rocksbench::test {

TEST(Units, ParsesAmounts) {
  EXPECT_EQ(ParseAmount("40M"), 40'000'000);
  EXPECT_EQ(ParseAmount("512MiB"), 512 << 20);
  EXPECT_EQ(ParseAmount("1.5 GiB"), 3 << 29);
  EXPECT_EQ(ParseAmount("1e6"), 1'000'000);
  EXPECT_EQ(ParseAmount("-1"), -1);
  for (const char* bad : {"", "M", "1.5", "12x", "nan", "inf", "1,000", "99999999999T"}) {
    EXPECT_THROW(ParseAmount(bad), InputError) << bad;
  }
}

TEST(Units, KeepsEveryIntegerExact) {
  EXPECT_TRUE(rc::check([](uint64_t bits) {
    const auto number = static_cast<int64_t>(bits >> 1);
    RC_ASSERT(ParseAmount(std::to_string(number)) == number);
  }));
}

TEST(Units, ParsesTimesAndFractions) {
  EXPECT_DOUBLE_EQ(ParseSeconds("5m"), 300);
  EXPECT_DOUBLE_EQ(ParseSeconds("250ms"), 0.25);
  EXPECT_DOUBLE_EQ(ParseFraction("2%"), 0.02);
  EXPECT_THROW(ParseSeconds("5 weeks"), InputError);
}

TEST(Units, FormatsThreeDigits) {
  EXPECT_EQ(FormatAmount(406'123), "406k");
  EXPECT_EQ(FormatAmount(999'900), "1.00M");
  EXPECT_EQ(FormatBytes(512), "512 B");
  EXPECT_EQ(FormatSeconds(2.21e-6), "2.21 µs");
  EXPECT_EQ(FormatSeconds(9000), "2.50 h");
}

TEST(Text, SuggestsTheNearestSpelling) {
  EXPECT_EQ(Suggest("readrandm", {"readseq", "readrandom"}), " Did you mean 'readrandom'?");
  EXPECT_EQ(Suggest("zzzzzzz", {"a", "b"}), " Choose from: a, b.");
}

TEST(Text, AShellSplitsACommandIntoItsWordsAgain) {
  EXPECT_EQ(ShellCommand({"run", "a=1,2", "it's $x", ""}), R"(run a=1,2 'it'\''s $x' '')");
}

TEST(Text, HashIsCrc64Xz) { EXPECT_EQ(StableHash("123456789"), 0x995DC9BBDF1939FA); }

}  // namespace rocksbench::test
