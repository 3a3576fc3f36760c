#include "driver/workloads/insert/radix_sort.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <algorithm>

#include "driver/data/random.h"

namespace rocksbench::driver {
namespace {

bool SortsStably(int64_t count, uint64_t key_mask, uint64_t seed) {
  Random random(seed);
  std::vector<SortEntry> entries(count), spare(count);
  for (int64_t row = 0; row < count; ++row) entries[row] = {random() & key_mask, row};
  std::vector<SortEntry> expected = entries;
  std::ranges::stable_sort(expected, {}, &SortEntry::key);
  RadixSort(entries, spare.data());
  return entries == expected;
}

TEST(RadixSorting, AgreesWithAStableSort) {
  EXPECT_TRUE(rc::check([](uint64_t key_mask, uint64_t seed) {
    RC_ASSERT(SortsStably(*rc::gen::inRange(0, 3000), key_mask, seed));
  }));
}

TEST(RadixSorting, AgreesWhereItSplitsManyTimes) {
  EXPECT_TRUE(SortsStably(50'000, UINT64_MAX, 1));
  EXPECT_TRUE(SortsStably(50'000, 0x8000'0300'0007'00FF, 2));
  EXPECT_TRUE(SortsStably(50'000, 0, 3));
}

}  // namespace
}  // namespace rocksbench::driver
