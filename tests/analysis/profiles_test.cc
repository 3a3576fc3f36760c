#include <gmock/gmock.h>

#include <random>

#include "analysis/analysis.h"
#include "analysis/call_tree.h"
#include "runs.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

TEST(Profiles, NamesWhereTheTimeWentAndNotItsCallers) {
  const Profile before =
      ProfileOf("a", {{"reader;Get;Seek", 2000}, {"reader;Get;Lookup;Hash", 500}});
  Profile after = ProfileOf("b", {{"reader;Get;Seek", 1010}, {"reader;Get;Lookup;Hash", 750}});
  after.ops = 500;  // Costs are for each operation.
  const std::vector<FunctionChange> changes = ChangedFunctions(before, after);
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(changes[0].function, "Hash");
  EXPECT_EQ(changes[0].baseline_self_ns, 500);
  EXPECT_EQ(changes[0].self_ns, 1500);
}

TEST(Profiles, FindsASharedFunctionsChangeUnderItsNewCaller) {
  const auto changes = ChangedFunctions(ProfileOf("a", {{"reader;Get;ReadData;Find;Lookup", 5000}}),
                                        ProfileOf("b", {{"reader;Get;ReadData;Find;Lookup", 5000},
                                                        {"reader;Get;ReadFilter;Find;Lookup", 150},
                                                        {"reader;Get;ReadFilter;Find", 5},
                                                        {"reader;Get;ReadFilter", 5}}));
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0].function, "ReadFilter");
  EXPECT_EQ(changes[1].function, "Lookup under ReadFilter");
  EXPECT_EQ(changes[1].baseline_inclusive_ns, 0);
  EXPECT_EQ(changes[1].inclusive_ns, 150);
}

TEST(CallTree, MarksACauseAndItsCallersThoughTheirOwnTimeFell) {
  const Profile before =
      ProfileOf("a", {{"r;Get", 120}, {"r;Get;Seek", 9000}, {"r;Get;Filter", 100}});
  const Profile after =
      ProfileOf("b", {{"r;Get", 100}, {"r;Get;Seek", 9050}, {"r;Get;Filter", 500}});
  const CallNode get = CallTree(after, &before).callees.at(0).callees.at(0);
  EXPECT_EQ(get.change_ns, 430);
  EXPECT_EQ(get.callees.at(0).function, ChangedFunctions(before, after).at(0).function);
  EXPECT_EQ(get.callees.at(0).change_ns, 400);
  EXPECT_EQ(get.callees.at(1).change_ns, 0);
  EXPECT_EQ(CallTree(after, nullptr).change_ns, 0);
}

TEST(CallTree, MarksAListedFunctionOnEachOfItsSmallPaths) {
  std::map<std::string, int64_t> before = {{"r;Rest", 9000}}, after = before;
  for (int i = 0; i < 30; ++i) {
    before["r;Caller" + std::to_string(i) + ";Hash"] = 10;
    after["r;Caller" + std::to_string(i) + ";Hash"] = 19;
  }
  const Profile baseline = ProfileOf("a", before), arm = ProfileOf("b", after);
  EXPECT_EQ(ChangedFunctions(baseline, arm).at(0).function, "Hash");
  EXPECT_EQ(CallTree(arm, &baseline).callees.at(0).callees.at(0).callees.at(0).change_ns, 9);
}

TEST(Profiles, RecursionCountsOnce) {
  const auto changes = ChangedFunctions(ProfileOf("a", {{"reader;F;G;F", 500}}),
                                        ProfileOf("b", {{"reader;F;G;F", 2000}}));
  EXPECT_EQ(changes.at(0).inclusive_ns, 2000);
}

TEST(Profiles, IdenticalArmsNameNextToNothing) {
  std::mt19937_64 random(1);
  size_t named = 0;
  for (int run = 0; run < 40; ++run) {
    std::map<std::string, int64_t> stacks[2];
    for (int i = 1; i <= 100; ++i) {
      for (const int side : {0, 1}) {
        // The second pass meets a machine that is 10% slower.
        std::poisson_distribution<int64_t> samples((1000.0 + 100 * side) / i);
        stacks[side]["reader;Get;F" + std::to_string(i)] = samples(random);
      }
    }
    named += ChangedFunctions(ProfileOf("a", stacks[0]), ProfileOf("b", stacks[1])).size();
  }
  EXPECT_LE(named, 2);
}

TEST(Profiles, AStrippedLibraryIsNamedWithItsRemedy) {
  RunData run = PairOf({1}, {1});
  run.profiles = {ProfileOf("a", {{"reader;Get", 1}})};
  run.profiles[0].stripped_libraries = {"librocksdb.so.7.8"};
  const Warning warning = Analyse(run).warnings.at(0);
  EXPECT_THAT(warning.finding, testing::HasSubstr("librocksdb.so.7.8"));
  EXPECT_THAT(warning.remedy, testing::HasSubstr("debug symbols"));
}

TEST(Profiles, ShortensNames) {
  const std::pair<const char*, const char*> names[] = {
      {"rocksdb::DBImpl::Get(rocksdb::Slice const&) const", "DBImpl::Get"},
      {"bool rocksdb::BlockIter<rocksdb::Slice>::Seek<A<B> >(int) [clone .cold]",
       "BlockIter::Seek"},
      {"rocksdb::(anonymous namespace)::Cmp::operator()(int) const", "Cmp::operator()"},
      {"operator new(unsigned long)", "operator new"},
      {"rocksdb::Slice::operator<(A)", "Slice::operator<"},
      {"memcpy@@GLIBC_2.14", "memcpy"},
      {"[librocksdb.so.7.8]", "[librocksdb.so.7.8]"}};
  for (const auto& [symbol, name] : names) EXPECT_EQ(ShortFunctionName(symbol), name);
}

RC_GTEST_PROP(Profiles, AnySymbolKeepsAName, ()) {
  const std::vector<std::string> pieces = {"operator", "<",  ">", "(",        ")",
                                           " ",        "::", "f", "rocksdb::"};
  std::string symbol = "f";
  for (const std::string& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
    symbol += piece;
  }
  const std::string name = ShortFunctionName(symbol);
  RC_ASSERT(!name.empty());
  RC_ASSERT(name.size() <= symbol.size());
}

}  // namespace
}  // namespace rocksbench::test
