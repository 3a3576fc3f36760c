// What the loop measures, and when a result is not to be believed.
#include <rocksdb/perf_context.h>

#include "base/error.h"
#include "driver/loop/pacer.h"
#include "driver/loop/read_sampler.h"
#include "driver/modes/benchmark_list.h"
#include "driver/modes/repeat_summary.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

using namespace driver;
using Measuring = DriverTest;

TEST(Latencies, AddUpToMoreThanAnIntegerHolds) {
  LatencyRecorder recorder;
  constexpr Nanos kHour = ToNanos(3600);
  for (int i = 0; i < 3'000'000; ++i) recorder.Add(kHour);
  Histogram histogram;
  histogram.Add(recorder);
  EXPECT_NEAR(*histogram.Summary().mean / kHour, 1, 1e-6);
}

TEST(ExtraWork, LengthensEachOperationByItsShare) {
  const std::atomic<bool> stopping = false;
  Pacer pacer(stopping, 1);
  pacer.AddExtraWork(0.5);
  ASSERT_TRUE(pacer.active());
  const Nanos ended = Clock::Now();
  Nanos start = ended - 2'000'000, end = ended;
  pacer.Finish(1, start, end);
  EXPECT_GE(end - ended, 1'000'000);
  EXPECT_GE(Clock::Now(), end);
}

// The spinning is timed with the operations, so its share holds however busy the machine is.
TEST_F(Measuring, ExtraWorkReachesTheLoopAndIsCounted) {
  const Result result = Drive("--benchmarks=fillseq --num=2000 --extra_work=9").results[0];
  EXPECT_GE(result.counters.at("extra_work_seconds"), 0.89 * *result.latency_ns.mean * 2000 / 1e9);
  EXPECT_FALSE(
      Drive("--benchmarks=fillseq --num=10").results[0].counters.contains("extra_work_seconds"));
}

TEST(ReadSampler, CountsUnderOneCallInAHundredAndStillEstimatesTheWhole) {
  constexpr int64_t kOps = 2'000'000;
  for (const int64_t batch : {1, 4}) {
    ReadSampler sampler(1);
    sampler.Begin(0);
    int64_t counted = 0;
    for (int64_t ops = 0; ops < kOps; ops += batch) {
      if (ops >= sampler.due()) sampler.Turn(ops, 0);
      if (rocksdb::GetPerfLevel() == rocksdb::kDisable) continue;
      counted += batch;
      // Misses in the first tenth only, as when a cache fills.
      rocksdb::PerfContext& perf = *rocksdb::get_perf_context();
      (ops < kOps / 10 ? perf.block_read_count : perf.block_cache_hit_count) += batch;
    }
    const ReadStats reads = sampler.End(kOps, 0);
    EXPECT_LT(counted, kOps * 0.011);
    EXPECT_NEAR(reads.cache_misses, 0.1 * kOps, 0.001 * kOps);
    EXPECT_NEAR(reads.cache_hits + reads.cache_misses, kOps, 1);
  }
}

TEST_F(Measuring, PerfLevelCountsEveryCallOrNone) {
  const std::string flags = "--benchmarks=fillseq,flush,readrandom --num=3000";
  const DriverRun all = Drive(flags + " --perf_level=2");
  EXPECT_THAT(all.out, HasSubstr("PERF_CONTEXT:"));
  EXPECT_THAT(all.out, HasSubstr("get_read_bytes = 300000,"));
  EXPECT_FALSE(Drive(flags + " --perf_level=1").results[2].reads);
  EXPECT_THAT(Drive(flags).out, Not(HasSubstr("PERF_CONTEXT:")));
}

TEST_F(Measuring, AShareFoundThatTheDataDoesNotExplainIsInvalid) {
  const auto after = [&](const std::string& load, const std::string& read = "readrandom") {
    Drive("--num=5000 --benchmarks=" + load);
    return Drive("--num=5000 --use_existing_db --benchmarks=" + read).results[0];
  };
  const Result partial = after("fillseq --writes=50");
  EXPECT_FALSE(partial.valid);
  EXPECT_TRUE(HasWarning(partial.warnings, "found-unexplained"));
  EXPECT_FALSE(after("fillseq --writes=50", "updaterandom").valid);
  EXPECT_FALSE(
      after("fillseq,overwrite --num=1500 --writes=1500 --benchmarks=fillseq,overwrite[-X9]")
          .valid);
  EXPECT_FALSE(after("fillrandom --key_distribution=zipfian").valid);
  EXPECT_FALSE(after("fillseq --key_size=20").valid);
  EXPECT_FALSE(after("fillseq --key_size=17", "readmissing").valid);

  EXPECT_TRUE(after("fillrandom").valid);
  EXPECT_TRUE(after("fillrandom,deleterandom,compact").valid);
  EXPECT_TRUE(after("fillseq,deleteseq --deletes=4500").valid);
  EXPECT_TRUE(after("fillseq,deleteseq", "seekrandom").valid);
  const Result missing = after("fillseq", "readmissing");
  EXPECT_TRUE(missing.valid);
  EXPECT_EQ(missing.found, 0);
  EXPECT_FALSE(Drive("--benchmarks=readmissing --num=100 --use_existing_db=0").results[0].valid);
}

TEST_F(Measuring, TheWriteLimitAppliesWhereDbBenchAppliesIt) {
  // 40 entries of 116 bytes take 0.2 s at this limit, and 20,000 would take 100 s.
  const std::string limit = " --benchmark_write_rate_limit=23200 --merge_operator=put";
  EXPECT_GE(Drive("--benchmarks=updaterandom --num=40" + limit).results[0].seconds, 0.19);
  for (const Result& result :
       Drive("--benchmarks=mergerandom,deleterandom --num=20000 --duration=0" + limit).results)
    EXPECT_LT(result.seconds, 99) << result.benchmark;
}

TEST_F(Measuring, ASineWaveLimitsWrites) {
  EXPECT_GE(
      Drive("--benchmarks=fillseq --num=40 --sine_write_rate --sine_d=23200").results[0].seconds,
      0.19);
}

TEST(BenchmarkList, ReadsRepeatsAndRefusesWhatItCannot) {
  const std::vector<ListedBenchmark> list =
      ParseBenchmarkList("fillseq,,readrandom[-W2-X10],readseq[W1][-X3],");
  ASSERT_EQ(list.size(), 3);
  EXPECT_EQ(list[1].benchmark->info.name, "readrandom");
  EXPECT_EQ(std::tuple(list[0].warmups, list[0].repeats), std::tuple(0, 1));
  EXPECT_EQ(std::tuple(list[1].warmups, list[1].repeats), std::tuple(2, 10));
  EXPECT_EQ(list[2].repeats, 3);
  for (const char* bad :
       {"", "readseq[-X0]", "readseq[-X2", "readseq[", "readseq[-Y2]", "readseq[-X2x]", "[-X2]"})
    EXPECT_THROW(ParseBenchmarkList(bad), InputError) << bad;
  EXPECT_THAT([] { ParseBenchmarkList("timeseries"); },
              testing::ThrowsMessage<InputError>(HasSubstr("is left out: its")));
}

TEST(RepeatSummary, UsesStudentsT) {
  RepeatSummary summary("readrandom");
  summary.Add({.ops_per_sec = 100});
  EXPECT_EQ(summary.FinalLines(), "");
  summary.Add({.ops_per_sec = 110});
  EXPECT_EQ(summary.MeanLine(), "readrandom [AVG 2 runs] : 105 (± 64) ops/sec\n");
  EXPECT_EQ(summary.IntervalLine(), "readrandom [CI95 2 runs] : (41, 169) ops/sec\n");
  summary.Add({.ops_per_sec = 300});
  EXPECT_THAT(summary.FinalLines(), HasSubstr("readrandom [MEDIAN 3 runs] : 110 ops/sec\n"));
}

TEST_F(Measuring, WarmUpRunsAreNotRecordedAndRepeatsDrawOtherKeys) {
  const DriverRun run = Drive("--benchmarks=fillrandom,readrandom[-W1-X3] --num=5000");
  ASSERT_EQ(run.results.size(), 4);
  EXPECT_NE(run.results[1].found, run.results[2].found);
  EXPECT_THAT(run.out, HasSubstr("readrandom [AVG    3 runs] : "));
}

}  // namespace
}  // namespace rocksbench::test
