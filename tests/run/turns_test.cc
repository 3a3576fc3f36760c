#include "run/turns.h"

#include "support/support.h"

namespace rocksbench {
namespace {

TEST(Turns, AnArmThatWaitsGetsNoneUntilTheOthersWaitOrEnd) {
  using enum TurnEnd;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    std::vector<std::vector<TurnEnd>> left = {
        {kDone, kWaiting}, {kDone, kWaiting, kPaused, kPaused}, {kDone, kPaused}};
    std::string events;
    std::mt19937_64 random(seed);
    TakeTurns(
        left.size(),
        [&](size_t arm) {
          events += static_cast<char>('a' + arm);
          const TurnEnd end = left[arm].back();
          left[arm].pop_back();
          return end;
        },
        [&](size_t arm) { events += static_cast<char>('A' + arm); }, random);
    EXPECT_THAT(events, testing::MatchesRegex("[abc]{3}[bc]{2}bAB(ab|ba)"));
  }
}

}  // namespace
}  // namespace rocksbench
