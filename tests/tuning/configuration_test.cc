#include "tuning/configuration.h"

#include "base/error.h"
#include "support/properties.h"
#include "support/support.h"
#include "tuning/space.h"

namespace rocksbench::test {
namespace {

TEST(OptionsPatch, ChangesOnlyTheLinesThatDiffer) {
  const std::string before =
      "[CFOptions \"a\"]\n x=1\n y=1\n gone=1\n[TableOptions/BlockBasedTable \"a\"]\n z=1\n"
      "[CFOptions \"b\"]\n x=5\n y=1\n";
  const std::string after =
      "[CFOptions \"a\"]\n x=2\n y=1\n[TableOptions/BlockBasedTable \"a\"]\n z=3\n"
      "[CFOptions \"b\"]\n x=5\n y=4\n";
  EXPECT_EQ(
      PatchOptionsFile("# mine\r\n[CFOptions \"a\"]\r\n  comparator=Mine\r\n  x = 1\r\n  gone=1\r\n"
                       "[CFOptions \"b\"]\r\n  x=5 # why",
                       before, after),
      "# mine\r\n[CFOptions \"a\"]\r\n  comparator=Mine\r\n  x=2\r\n"
      "[TableOptions/BlockBasedTable \"a\"]\r\n  z=3\r\n"
      "[CFOptions \"b\"]\r\n  x=5 # why\r\n  y=4\r\n");
}

RC_GTEST_PROP(OptionsPatch, LeavesAnyFileAsItIsWithoutAChange, (const std::string& own)) {
  const std::string same = "[DBOptions]\n x=1\n";
  RC_ASSERT(PatchOptionsFile(own, same, same) == own);
}

TEST(Memory, CountsEachFamilyAndWhatLiesOutsideTheCache) {
  TextMap options = {{"column_families", "3"},
                     {"write_buffer_size", "100"},
                     {"max_write_buffer_number", "2"},
                     {"cf.big.write_buffer_size", "1000"},
                     {"cache.capacity", "5000"},
                     {"table.block_size", "1000"},
                     {"table.filter_policy", "bloomfilter:8:false"},
                     {"workload.key_size", "12"},
                     {"workload.value_size", "88"}};
  const MemoryPlan plan = MemoryOf(options, 30'000);
  EXPECT_EQ(plan.memtables, 2400);
  EXPECT_EQ(plan.block_cache, 5000);
  EXPECT_DOUBLE_EQ(plan.indexes_and_filters, 300 + 30 * 20);
  options["table.cache_index_and_filter_blocks"] = "true";
  EXPECT_EQ(MemoryOf(options, 30'000).indexes_and_filters, 0);
}

TEST(Space, TheBuiltInOneLeavesSafetyAlone) {
  const SearchSpace space = RequestedSpace("", {});
  EXPECT_GE(space.flags.size(), 15U);
  for (const SearchedFlag& searched : space.flags)
    EXPECT_THAT(Dump(searched),
                Not(testing::ContainsRegex("wal|sync|checksum|paranoid|unordered|fifo")));
}

TEST(Space, AFileIsReadAsSavedAndItsMistakesAreNamed) {
  const SearchSpace space = ParseSpace(
      "\xEF\xBB\xBF"
      "a = [1, \"2KiB\"]\r\n[b]\r\nvalues = [true]\r\nscreen = true\r\n",
      "f");
  EXPECT_EQ(space.flags[0].values, (Args{"1", "2KiB"}));
  EXPECT_TRUE(space.flags[1].screen);
  for (const auto& [text, message] : TextMap{{"a = 1", "f: line 1: a: its values must be a list"},
                                             {"[a]\nvalue = [1]", "Did you mean 'values'"},
                                             {"a = []", "no values"},
                                             {"", "no flag"},
                                             {"a = [", "--print-space"}}) {
    EXPECT_THAT([toml = text] { ParseSpace(toml, "f"); },
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace rocksbench::test
