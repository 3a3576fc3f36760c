#include <fmt/core.h>
#include <rocksdb/version.h>

#include <regex>

#include "base/text.h"
#include "driver/db/build_info.h"
#include "driver/db/release.h"
#include "driver/loop/benchmark.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

using Benchmarks = DriverTest;

int CountLines(const std::string& text, const std::string& prefix) {
  return std::ranges::count_if(Split(text, '\n'),
                               [&](const std::string& line) { return line.starts_with(prefix); });
}

TEST_F(Benchmarks, EachRunsAndGivesOneValidResult) {
  for (const driver::Benchmark& benchmark : driver::AllBenchmarks()) {
    const BenchmarkInfo& info = benchmark.info;
    if (info.name == "samplekeys" || !(info.needs.empty() || info.needs == "fillseq")) continue;
    if (info.starts_empty && info.provides != "fillseq") continue;
    // These need flags of their own, and have tests of their own.
    if (info.name.ends_with("deterministic") || info.name == "verifyfilechecksums" ||
        info.name == "replay")
      continue;
    if (info.name == "multiscan" && !driver::ReleaseHas(1006)) continue;
    const DriverRun run =
        Try("--num=2000 --reads=1000 --merge_operator=put --benchmarks=fillseq," + info.name);
    if (run.err.contains("does not export")) continue;
    ASSERT_EQ(run.status, 0) << info.name << run.err;
    ASSERT_EQ(run.results.size(), 2) << info.name;
    EXPECT_EQ(run.results[1].benchmark, info.name);
    EXPECT_TRUE(run.results[1].valid) << info.name;
    EXPECT_GT(run.results[1].ops, 0) << info.name;
  }
}

TEST_F(Benchmarks, ReadsDoNotReplayTheKeysOfAnEarlierFillWithTheSameSeed) {
  Drive("--benchmarks=fillrandom --num=100000 --writes=1000");
  const DriverRun run =
      Drive("--benchmarks=readrandom --num=100000 --reads=1000 --use_existing_db=1");
  EXPECT_LT(run.results[0].found, 30);
  EXPECT_EQ(run.context.seed, 7);
}

TEST_F(Benchmarks, OneSeedGivesTheSameKeysAndARepeatedBenchmarkOthers) {
  const std::string flags = "--benchmarks=fillrandom,readrandom,readrandom --num=20000";
  const DriverRun first = Drive(flags);
  EXPECT_EQ(Drive(flags).results[1].found, first.results[1].found);
  EXPECT_NE(first.results[2].found, first.results[1].found);
  EXPECT_NEAR(*first.results[1].found / 20000.0, 0.632, 0.015);
}

TEST_F(Benchmarks, FillsThatCoverTheKeysWriteEachOnceAndFoundSumsAllThreads) {
  for (const std::string fill : {"fillseq", "filluniquerandom"}) {
    const DriverRun run = Drive(
        "--num=1001 --reads=1000 --threads=4 --batch_size=7 --benchmarks=" + fill + ",readrandom");
    EXPECT_EQ(run.results[0].lsm->keys_written, 1001);
    EXPECT_EQ(run.results[1].found, 4000);
    EXPECT_THAT(run.out, HasSubstr("(4000 of 4000 found)"));
    EXPECT_EQ(Drive("--benchmarks=readreverse --num=5000").results[0].ops, 1001);
  }
}

TEST_F(Benchmarks, ReadingAnEmptyDatabaseIsInvalidButKeepsItsLine) {
  const DriverRun run = Drive("--benchmarks=readrandom,readseq --num=100");
  EXPECT_FALSE(run.results[0].valid);
  EXPECT_FALSE(run.results[1].valid);
  EXPECT_THAT(run.out, HasSubstr("(0 of 100 found)"));
  EXPECT_THAT(run.err, HasSubstr("found no key"));
}

TEST_F(Benchmarks, DeletesRemoveKeysAndScansCountTheTombstones) {
  const DriverRun run = Drive(
      "--benchmarks=fillseq,readseq,deleterandom,readseq --num=1000 --deletes=300 --perf_level=2");
  EXPECT_EQ(run.results[1].reads->versions_skipped, 0);
  const int64_t gone = 1000 - *run.results[3].ops;
  EXPECT_NEAR(gone, 259, 30);
  EXPECT_EQ(run.results[3].reads->tombstones_skipped, gone);
}

TEST_F(Benchmarks, WaitingUnderUniversalCompactionEnds) {
  const DriverRun run = Drive(
      "--benchmarks=fillseq,overwrite,waitforcompaction --compaction_style=1 --num=10000 "
      "--write_buffer_size=64KiB --wait_timeout=60");
  EXPECT_EQ(run.results.size(), 3);
}

TEST_F(Benchmarks, MultiGetIsBatchedUnlessToldOtherwise) {
  const std::string flags =
      "--benchmarks=fillseq,multireadrandom --num=1000 --batch_size=10 --statistics";
  const DriverRun run = Drive(flags);
  EXPECT_EQ(run.results[1].calls, 100);
  EXPECT_EQ(run.results[1].found, 1000);
  EXPECT_EQ(run.results[1].details.at("multiget_api"), "batched");
  EXPECT_THAT(run.out, HasSubstr("rocksdb.number.multiget.get COUNT : 100\n"));
  EXPECT_EQ(Drive(flags + " --multiread_batched=0").results[1].bytes, 1000 * 116);
}

TEST_F(Benchmarks, ColumnFamiliesShareTheKeys) {
  const DriverRun run = Drive(
      "--benchmarks=fillseq,flush,readrandom,multireadrandom,readseq --num=900 "
      "--num_column_families=3 --batch_size=5");
  EXPECT_EQ(run.results[1].lsm->levels[0].files, 3);
  EXPECT_EQ(run.results[2].found, 900);
  EXPECT_EQ(run.results[3].found, 900);
  EXPECT_EQ(run.results[4].ops, 900);
}

TEST_F(Benchmarks, RangesReadTenEntriesAfterEachSeek) {
  const DriverRun run =
      Drive("--benchmarks=fillseq,fwdrange,revrange,seekrandom --num=50000 --reads=100");
  EXPECT_EQ(run.results[1].bytes, 100 * 10 * 116);
  EXPECT_EQ(run.results[2].bytes, 100 * 10 * 116);
  EXPECT_EQ(run.results[3].bytes, 0);
}

TEST_F(Benchmarks, MixedLoadKeepsItsShareOfReads) {
  const Result result =
      Drive("--benchmarks=fillseq,readrandomwriterandom --num=1000 --readwritepercent=70")
          .results[1];
  EXPECT_EQ(result.found, 700);
  EXPECT_EQ(result.lsm->keys_written, 300);
}

TEST_F(Benchmarks, TheWriterHasFiguresAndLinesOfItsOwn) {
  Drive("--benchmarks=fillseq --num=1000");
  const DriverRun run = Drive(
      "--benchmarks=readwhilewriting --num=1000 --duration=0.3 --histogram --statistics "
      "--benchmark_write_rate_limit=116000");
  const BackgroundStats& writer = *run.results[0].writer;
  EXPECT_GT(writer.ops, 0);
  EXPECT_LE(writer.ops, 1000 * *run.results[0].seconds + 100);
  EXPECT_EQ(writer.target_ops_per_sec, 1000);
  EXPECT_THAT(run.out,
              HasSubstr(fmt::format("rocksdb.number.keys.written COUNT : {}\n", writer.ops)));
  for (const char* prefix : {"readwhilewriting", "Min:", "Percentiles:", "Writer:", "Date:"}) {
    EXPECT_EQ(CountLines(run.out, prefix), 1) << prefix;
  }
}

TEST_F(Benchmarks, MicrosAreForEachThreadAndRatesForAll) {
  const DriverRun run = Drive(
      "--benchmarks=fillseq,readrandom --num=1000 --threads=4 --duration=0.5 "
      "--report_interval_seconds=0.1 --report_file=" +
      dir_ / "r.csv");
  std::smatch line;
  ASSERT_TRUE(std::regex_search(
      run.out, line, std::regex(R"(readrandom +: +(\S+) micros/op (\d+) ops/sec \S+ seconds)")));
  EXPECT_NEAR(std::stod(line[1]) * std::stod(line[2]), 4e6, 4e5);
  int64_t ops = 0;
  for (const TimelinePoint& interval : run.intervals)
    ops += interval.benchmark == "readrandom" ? interval.ops : 0;
  EXPECT_NEAR(ops, *run.results[1].ops, 0.1 * *run.results[1].ops);
  EXPECT_THAT(ReadFile(dir_ / "r.csv"), testing::StartsWith("secs_elapsed,interval_qps\n"));
}

TEST_F(Benchmarks, PacedReadsSeparateServiceTimeFromWaiting) {
  const Result result = Drive(
                            "--benchmarks=fillseq,readrandom --num=1000 --reads=25 --threads=4 "
                            "--benchmark_read_rate_limit=500")
                            .results[1];
  EXPECT_GE(result.seconds, 0.198);
  EXPECT_EQ(result.rate->target_ops_per_sec, 500);
  EXPECT_LT(result.rate->service_ns.p50, 1e6);  // The gap between a thread's operations is 8e6.
  EXPECT_GE(result.latency_ns.mean, result.rate->service_ns.mean);
}

TEST_F(Benchmarks, ARateThatIsNotSustainedIsFlaggedAndItsBacklogCountsAsLatency) {
  const DriverRun run = Drive("--benchmarks=fillseq --num=20000 --rate=1G");
  const Result& result = run.results[0];
  EXPECT_FALSE(result.rate->sustained);
  EXPECT_NEAR(*result.latency_ns.max, *result.seconds * 1e9, *result.seconds * 1e7 + 30000);
  EXPECT_THAT(run.out, HasSubstr("NOT sustained"));
}

TEST_F(Benchmarks, ASampleOfOwnKeysServesReadsWhateverTheKeysLookLike) {
  Drive("--benchmarks=fillrandom --num=5000 --key_size=33 --value_size=7");
  const std::string sample = " --use_existing_db=1 --key_sample=" + dir_ / "sample";
  Drive("--benchmarks=samplekeys --num=500" + sample);
  const DriverRun run = Drive("--benchmarks=readrandom,overwrite --num=200" + sample);
  EXPECT_EQ(run.results[0].found, 200);
  EXPECT_EQ(run.results[1].bytes, 200 * 40);
}

TEST_F(Benchmarks, DbBenchAndTheDriverFindEachOthersKeys) {
  const Ran version = Execute({"env", "db_bench", "--version"});
  if (!version.out.contains(rocksdb::GetRocksVersionAsString()))
    GTEST_SKIP() << "no db_bench of this release";
  for (const std::string size : {"--key_size=20", "--key_size=3"}) {
    const Args peer = {"db_bench", "--db=" + Db(), "--num=5000", size};
    Drive("--use_existing_db=0 --benchmarks=fillseq --num=5000 " + size);
    EXPECT_THAT(Execute(peer + Args{"--benchmarks=readrandom", "--use_existing_db"}).out,
                HasSubstr("(5000 of 5000 found)"));
    ASSERT_EQ(Execute(peer + Args{"--benchmarks=fillseq"}).status, 0);
    EXPECT_EQ(
        Drive("--use_existing_db --benchmarks=readrandom --num=5000 " + size).results[0].found,
        5000);
  }
}

}  // namespace
}  // namespace rocksbench::test
