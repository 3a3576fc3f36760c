#include "driver/steady/trend.h"

#include <cmath>

#include "support/support.h"

namespace rocksbench::driver {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Twelve cycles of four memtables. `change` alters a tree that repeats itself exactly.
std::vector<std::string> TrendingWith(
    const std::function<void(int memtable, TreeSample&)>& change) {
  std::vector<TreeSample> samples;
  for (int memtable = 1; memtable <= 48; ++memtable) {
    const int64_t in_l0 = memtable % 4;
    TreeSample& sample = samples.emplace_back(TreeSample{{in_l0, 30 * in_l0, {10 * in_l0, 40, 400}},
                                                         memtable / 4,
                                                         10.0 * memtable,
                                                         50.0 * memtable});
    change(memtable, sample);
  }
  return Trending(samples, 40);
}

TEST(Trend, ACycleThatRepeatsIsNone) {
  EXPECT_THAT(TrendingWith([](int, TreeSample&) {}), IsEmpty());
}

TEST(Trend, NamesWhatStillMoves) {
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) { tree.shape.level_bytes[2] += 5 * i; }),
              ElementsAre("level sizes"));
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) { tree.shape.blob_bytes = 5 * i; }),
              ElementsAre("level sizes"));
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) { tree.shape.debt_bytes += 10 * i; }),
              ElementsAre("debt"));
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) { tree.shape.l0_files += i / 3; }),
              ElementsAre("debt"));
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) { tree.written_bytes += i * i; }),
              ElementsAre("write amplification"));
}

TEST(Trend, SeesDataMoveBetweenLevelsOfATreeThatKeepsItsSize) {
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) {
                tree.shape.level_bytes[1] += 4 * i;
                tree.shape.level_bytes[2] -= 4 * i;
              }),
              ElementsAre("level sizes"));
}

TEST(Trend, GrowthThatHasEndedIsNone) {
  EXPECT_THAT(TrendingWith([](int i, TreeSample& tree) {
                tree.shape.level_bytes[2] += 20 * std::min(i, 14);
              }),
              IsEmpty());
}

}  // namespace
}  // namespace rocksbench::driver
