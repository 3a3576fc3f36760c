#include "analysis/stable_callers.h"

#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "runs.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

// Seek is renamed, Compare is inlined into it but not into Filter, and only Filter got slower.
const std::map<std::string, int64_t> kOlderStacks = {{"reader;Get;Seek", 1000},
                                                     {"reader;Get;Seek;Compare", 3000},
                                                     {"reader;Get;Seek;[old.so];memcmp", 500},
                                                     {"reader;Get;Filter", 500},
                                                     {"reader;Get;Filter;Compare", 1000}};
const std::map<std::string, int64_t> kNewerStacks = {{"reader;Get;SeekImpl", 4000},
                                                     {"reader;Get;SeekImpl;memcmp", 500},
                                                     {"reader;Get;Filter", 500},
                                                     {"reader;Get;Filter;NewCheck", 900},
                                                     {"reader;Get;Filter;Compare", 1000}};

TEST(StableCallers, ARenameIsNoChange) {
  const auto changes = ChangedStableCallers(
      ProfileOf("a", {{"reader;Get;Seek", 4000}, {"reader;Get;Seek;[old.so];memcmp", 500}}),
      ProfileOf("b", {{"reader;Get;SeekImpl", 4000}, {"reader;Get;SeekImpl;memcmp", 500}}));
  EXPECT_THAT(changes, testing::IsEmpty());
}

TEST(StableCallers, ReleasesAreComparedByThem) {
  RunData run = PairOf({1}, {1});
  run.profiles = {ProfileOf("a", kOlderStacks), ProfileOf("b", kNewerStacks)};
  AddContext(run, "readrandom", "a").release = "8.5.3";
  AddContext(run, "readrandom", "b").release = "11.8.1";
  const std::vector<FunctionChange> changes = Analyse(run).profiles.at(1).changes;
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0].function, "Filter");
  EXPECT_EQ(changes[0].self_ns - changes[0].baseline_self_ns, 900);
  EXPECT_EQ(changes[1].function, kOtherFunctions);
  EXPECT_EQ(changes[1].self_ns, changes[1].baseline_self_ns);
}

RC_GTEST_PROP(StableCallers, TheRowsAddUpToTheWholeChange, ()) {
  std::array<std::map<std::string, int64_t>, 2> stacks;
  double whole = 0;
  for (const size_t side : {0, 1}) {
    for (int count = *rc::gen::inRange(1, 40); count > 0; --count) {
      std::string stack = "reader";
      for (int depth = *rc::gen::inRange(0, 5); depth > 0; --depth)
        stack += ";F" + std::to_string(*rc::gen::inRange(0, 20));
      const int64_t samples = *rc::gen::inRange(1, 3000);
      stacks[side][stack] += samples;
      whole += side == 0 ? -samples : samples;
    }
  }
  const auto changes = ChangedStableCallers(ProfileOf("a", stacks[0]), ProfileOf("b", stacks[1]));
  RC_PRE(!changes.empty());
  double sum = 0;
  for (const FunctionChange& change : changes) sum += change.self_ns - change.baseline_self_ns;
  RC_ASSERT(std::abs(sum - whole) < 1e-6);
}

}  // namespace
}  // namespace rocksbench::test
