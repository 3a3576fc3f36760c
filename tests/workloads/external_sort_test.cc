#include "driver/workloads/external_sort.h"

#include <rapidcheck.h>

#include "driver/random.h"
#include "records/error.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using driver::ExternalSort;
using Entries = std::vector<ExternalSort::Entry>;

Entries RandomEntries(int64_t count, uint64_t key_mask, uint64_t seed) {
  driver::Random random(seed);
  Entries entries;
  for (int64_t row = 0; row < count; ++row) entries.push_back({(random() & key_mask) >> 1, row});
  return entries;
}

bool SortsStably(ExternalSort& sort, Entries entries) {
  for (const ExternalSort::Entry& entry : entries) sort.Add(entry);
  Entries sorted;
  for (auto piece = sort.Next(); !piece.empty(); piece = sort.Next()) {
    sorted.insert(sorted.end(), piece.begin(), piece.end());
  }
  std::ranges::stable_sort(entries, {}, &ExternalSort::Entry::key);
  return sorted == entries;
}

TEST(ExternalSortTest, AgreesWithAStableSortInAnyMemoryAndCanBeUsedAgain) {
  const TempDir dir;
  EXPECT_TRUE(rc::check([&](uint64_t key_mask, uint64_t seed) {
    ExternalSort sort(*rc::gen::inRange(0, 40'000), dir / "spill");
    for (int use = 0; use < 2; ++use) {
      RC_ASSERT(SortsStably(sort, RandomEntries(*rc::gen::inRange(0, 3000), key_mask, seed + use)));
    }
  }));
  EXPECT_TRUE(fs::is_empty(dir.path()));
}

TEST(ExternalSortTest, SpillsOnlyWhatItsMemoryCannotHold) {
  const TempDir dir;
  ExternalSort sort(32 * 20'000, dir / "spill");
  EXPECT_TRUE(SortsStably(sort, RandomEntries(20'000, UINT64_MAX, 1)));
  EXPECT_EQ(sort.spilled_bytes(), 0);
  EXPECT_TRUE(SortsStably(sort, RandomEntries(50'000, 0xFF0000FF, 2)));
  EXPECT_EQ(sort.spilled_bytes(), 16 * 50'000);
}

TEST(ExternalSortTest, NamesAFileThatItCannotWrite) {
  const TempDir dir;
  ExternalSort sort(64, dir / "missing/spill");
  EXPECT_THAT([&] { SortsStably(sort, RandomEntries(10, UINT64_MAX, 1)); },
              testing::ThrowsMessage<RunError>(HasSubstr("missing/spill")));
}

}  // namespace
}  // namespace rocksbench::test
