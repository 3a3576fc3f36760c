#include "profile/perf_text.h"

#include <gmock/gmock.h>

#include "profile/profiler.h"
#include "support/properties.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr const char* kNamedRoot =
    "\t d44a2 [unknown] (/usr/lib/libstdc++.so.6.0.30)\n"
    "\t 88914 start_thread@@GLIBC_2.2.5 (/usr/lib/libc.so.6)\n"
    "\t 10900b clone3 (/usr/lib/libc.so.6)\n\n";

TEST(FoldSamples, RunsFromTheRoleToTheLeaf) {
  const std::string sample = std::string("rocksdb:low \n") +
                             "\tffffffff818fe727 [unknown] ([kernel.kallsyms])\n"
                             "\t 56e658 [unknown] (/opt/a (b)/librocksdb.so.7.8.3)\n"
                             "\t 56f615 [unknown] (/opt/a (b)/librocksdb.so.7.8.3)\n"
                             "\t 4b74a3 Job<void (*)(int)>::operator() (/opt/a (b)/driver)\n" +
                             kNamedRoot;
  const FoldedSamples folded = FoldSamples(sample + sample);
  EXPECT_THAT(folded.stacks,
              ElementsAre(Pair("compaction;clone3;start_thread;[libstdc++.so.6.0.30];"
                               "Job<void (*)(int)>::operator();"
                               "[librocksdb.so.7.8.3];[kernel.kallsyms]",
                               2)));
  EXPECT_EQ(folded.rooted, 2);
  EXPECT_THAT(folded.stripped_libraries, ElementsAre("librocksdb.so.7.8.3"));
}

TEST(FoldSamples, TellsARootInStrippedLibcFromAStackCutThere) {
  const std::string libc = "\t 1 [unknown] (/lib/libc.so.6)\n";
  EXPECT_EQ(
      FoldSamples("reader\n\t 2 Get (/d)\n\t 3 [unknown] (/lib/libstdc++.so.6)\n" + libc + libc)
          .rooted,
      1);
  const FoldedSamples cut = FoldSamples("reader\n" + libc + "\nrocksdb:high\n\t 2 Add (/d)\n" +
                                        "\t ffffffffffffffff [unknown] ([unknown])\n\nwriter\n\n");
  EXPECT_EQ(cut.rooted, 0);
  EXPECT_THAT(cut.stacks, ElementsAre(Pair("flush;[unknown];Add", 1), Pair("reader;[libc.so.6]", 1),
                                      Pair("writer", 1)));
}

RC_GTEST_PROP(FoldSamples, CountsEverySampleOnce, (const std::vector<std::string>& symbols)) {
  std::string script;
  for (std::string symbol : symbols) {
    std::erase(symbol, '\n');
    script += "reader\n\t 1f " + symbol + " (/lib/x.so)\n" + kNamedRoot;
  }
  const FoldedSamples folded = FoldSamples(script);
  int64_t samples = 0;
  for (const auto& [stack, count] : folded.stacks) {
    samples += count;
    RC_ASSERT(std::ranges::count(stack, ';') == 4);
  }
  RC_ASSERT(samples == std::ssize(symbols));
  RC_ASSERT(folded.rooted == samples);
}

TEST(CounterTotals, AreEmptyWhereTheCpuHasNone) {
  const CounterTotals totals = ParseCounterTotals(
      "0.82,msec,task-clock:u,817179,100.00,0.793,CPUs utilized\n"
      "<not supported>,,cycles:u,0,100.00,,\n<not supported>,,instructions:u,0,100.00,,");
  EXPECT_FALSE(totals.cycles || totals.instructions);
  EXPECT_TRUE(totals.user_only);
}

TEST(CounterTotals, KeepPerfsScalingOfASharedCounter) {
  const CounterTotals totals = ParseCounterTotals(
      "Events enabled\n3000,,cycles,500,50.00,,\n4500,,instructions,500,50.00,1.5,insn per cycle");
  EXPECT_EQ(totals.cycles, 3000);
  EXPECT_EQ(totals.instructions, 4500);
  EXPECT_FALSE(totals.user_only);
}

TEST(CounterTotals, AddWhatEachKindOfCoreReallyCounted) {
  EXPECT_EQ(ParseCounterTotals("4000,,cpu_core/cycles/,750,75.00,,\n"
                               "2000,,cpu_atom/cycles/,250,25.00,,")
                .cycles,
            3500);
}

RC_GTEST_PROP(SamplePeriod, BoundsTheSamplesOfAnyStep, ()) {
  const double cpu_seconds = *rc::gen::inRange(0, 3600 * 256);
  const size_t arms = *rc::gen::inRange(1, 65);
  const int64_t stack_bytes = *rc::gen::element(kReadStackBytes, kWriteStackBytes);
  const double samples = cpu_seconds * 1e9 / SamplePeriodNs(cpu_seconds, arms, stack_bytes);
  RC_ASSERT(samples < 10'001.0);
  RC_ASSERT(samples * arms * stack_bytes < 751.0 * (1 << 20));
}

}  // namespace
}  // namespace rocksbench::test
