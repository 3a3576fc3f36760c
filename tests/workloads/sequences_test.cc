#include "driver/modes/assessment.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

using Workloads = DriverTest;

TEST_F(Workloads, InsertStepsDoThePublishedWork) {
  const DriverRun run = Drive(
      "--benchmarks=l.i0,l.x,l.i1,l.i2 --num=4001 --threads=2 --replaced_rows=2000 "
      "--sort_buffer_size=16KiB");
  ASSERT_EQ(run.results.size(), 4);
  const Result &load = run.results[0], &index = run.results[1];
  EXPECT_EQ(load.ops, 4001);
  EXPECT_EQ(load.calls, 21 + 20);
  EXPECT_EQ(load.lsm->keys_written, 4001);
  EXPECT_EQ(index.ops, 4201);
  EXPECT_EQ(index.lsm->keys_written, 200) << "the entries are ingested, not written";
  EXPECT_EQ(index.counters.at("sorted_runs"), 2 * 3 * 5) << "512 entries fit the buffer";
  for (const auto& [step, rows, transaction] : {std::tuple(2, 1600, 50), std::tuple(3, 400, 5)}) {
    const Result& result = run.results[step];
    EXPECT_EQ(result.ops, rows);
    EXPECT_EQ(result.calls, rows / transaction);
    EXPECT_EQ(result.counters.at("deleted_rows"), rows);
    EXPECT_EQ(result.lsm->keys_written, 2 * 4 * rows);
  }
  EXPECT_EQ(Drive("--benchmarks=readseq --reads=1M").results[0].ops, 4 * 4201);
  for (const auto& file : fs::directory_iterator(Db())) {
    EXPECT_THAT(file.path().filename().string(), Not(HasSubstr("index-build")));
  }
}

TEST_F(Workloads, InsertStepsFindTheirStateInTheDatabase) {
  for (const std::string step :
       {"l.i0", "l.x", "l.i1", "l.i2", "qr100", "qp100", "qr500", "qp500", "qr1000", "qp1000"}) {
    const DriverRun run =
        Drive("--num=2000 --threads=2 --reads=50 --write_buffer_size=64KiB --benchmarks=" + step);
    const Result& result = run.results.at(0);
    EXPECT_TRUE(result.valid) << step;
    if (step[0] != 'q') continue;
    EXPECT_EQ(result.ops, 100);
    EXPECT_NEAR(*result.writer->target_ops_per_sec, 2 * std::stod(step.substr(2)), 1e-6);
  }
}

TEST_F(Workloads, QueriesReadTenEntriesAndPassTombstones) {
  const DriverRun run = Drive(
      "--benchmarks=l.i0,l.x,l.i1,qr100,qp100 --num=20000 --replaced_rows=5000 --reads=200 "
      "--lookup_api=multiget");
  const Result &range = run.results[3], &point = run.results[4];
  EXPECT_NEAR(*range.bytes / 200.0, 10 * 24, 5);
  EXPECT_GT(range.reads->tombstones_skipped, 200);
  EXPECT_NEAR(*point.bytes / 200.0, 10 * (12 + 23 + 15), 10);
  EXPECT_EQ(point.details.at("lookup_api"), "multiget");
}

TEST_F(Workloads, BackgroundWritersNeverExceedTheirRate) {
  const DriverRun run = Drive("--benchmarks=l.i0,l.x,qp1000 --num=1000 --duration=0.2");
  EXPECT_LE(run.results[2].writer->ops, 200);
}

TEST_F(Workloads, TheDeleterWalksItsTombstonesWhenItResetsItsCursor) {
  const DriverRun run = Drive("--benchmarks=l.i0,l.x,l.i2 --num=1000 --replaced_rows=25000");
  EXPECT_EQ(run.results[2].counters.at("deleter_tombstones_skipped"), 999 * 5);
}

TEST_F(Workloads, AStepWithoutItsDataNamesTheRemedy) {
  const std::pair<std::string, std::string> cases[] = {
      {"l.x", "Run l.i0 first"},
      {"l.i0,l.i1", "Run l.x first"},
      {"l.i0,l.x,l.x", "already have their indexes"},
      {"qr100 --threads=2", "threads is 2 and the database has 1"},
      {"l.i0 --threads=3", "raise num to 1500"},
      {"tpcb", "Run tpcbload first"},
      {"starjoin", "Run starjoinload first"},
      {"scanaggregate", "Run scanaggregateload first"}};
  for (const auto& [flags, remedy] : cases) {
    const DriverRun run = Try("--num=1000 --benchmarks=" + flags);
    EXPECT_EQ(run.status, 2) << flags;
    EXPECT_THAT(run.err, HasSubstr(remedy));
  }
}

TEST_F(Workloads, ASnapshotRetainsOneVersionOfEachUpdatedKey) {
  // 100 hot keys take all the updates.
  const std::string flags =
      "--benchmarks=fillseq,compact,snapshot --num=10000 --reads=6000 --hot_op_fraction=1 "
      "--snapshot_hold=";
  const Result held = Drive(flags + "1000").results[2];
  EXPECT_EQ(held.counters.at("snapshots"), 1);
  EXPECT_EQ(held.counters.at("retained_versions"), 100);
  EXPECT_EQ(held.counters.at("retained_bytes"), 100 * 116);
  const Result none = Drive(flags + "0").results[2];
  EXPECT_EQ(none.counters.at("snapshots"), 0);
  EXPECT_EQ(none.counters.at("retained_bytes"), 0);
}

TEST_F(Workloads, SnapshotCountsTheVersionsThatEachReadPasses) {
  // The one key has as many older versions as it has had updates.
  const Result result = Drive("--benchmarks=fillseq,snapshot --num=1 --reads=5").results[1];
  EXPECT_EQ(result.reads->versions_skipped, 0 + 1 + 2 + 3 + 4);
}

TEST_F(Workloads, SnapshotsAreReplacedAndThreadsLoseNoUpdate) {
  const Result result =
      Drive("--benchmarks=fillseq,snapshot --num=100 --reads=1000 --threads=4 --snapshot_hold=1us")
          .results[1];
  EXPECT_EQ(result.ops, 4000);
  EXPECT_GT(result.counters.at("snapshots"), 500);
}

TEST_F(Workloads, TpcbCommitsEveryTransactionUnderContention) {
  for (const std::string kind : {"pessimistic", "optimistic"}) {
    const DriverRun run = Drive(
        "--benchmarks=tpcbload,tpcb,tpcb,tpcbread,readseq --num=1000 --reads=250 --threads=4 "
        "--concurrency_control=" +
        kind);
    EXPECT_EQ(run.results[0].ops, 1000 + 10 + 1);
    const Result& result = run.results[2];
    EXPECT_EQ(result.ops, 1000);
    EXPECT_EQ(result.lsm->keys_written, 4 * 1000);
    EXPECT_EQ(result.details.at("concurrency_control"), kind);
    EXPECT_GE(result.counters.at("aborts"), result.counters.at("retried_transactions"));
    EXPECT_EQ(run.results[3].found, 1000);
    EXPECT_EQ(run.results[3].lsm->keys_written, 0);
  }
}

TEST_F(Workloads, OptimisticClientsOfOneBranchAbortAndRetry) {
  // Whether clients overlap is up to the scheduler, so it gets many chances.
  double retried = 0;
  for (int attempt = 0; attempt < 100 && retried == 0; ++attempt) {
    const DriverRun run = Drive(
        "--benchmarks=tpcbload,tpcb --num=100 --reads=300 --threads=8 "
        "--concurrency_control=optimistic");
    ASSERT_EQ(run.results[1].ops, 2400);
    retried = run.results[1].counters.at("retried_transactions");
  }
  EXPECT_GT(retried, 0);
}

TEST_F(Workloads, StarJoinReadsElevenRowsByEitherApi) {
  for (const std::string api : {"get", "multiget"}) {
    const DriverRun run = Drive(
        "--benchmarks=starjoinload,flush,starjoin --num=2000 --reads=100 --threads=2 --warmup=0.01 "
        "--key_distribution=zipfian --lookup_api=" +
        api);
    EXPECT_EQ(run.results[0].ops, 2000 + 10 * 20);
    EXPECT_EQ(run.results[2].found, 200);
    EXPECT_EQ(run.results[2].bytes, 200 * (112 + 10 * 76));
  }
}

TEST_F(Workloads, ScanAggregateScansOnceOrUntilItsTimeIsUp) {
  const Result once =
      Drive("--benchmarks=scanaggregateload,scanaggregate --num=2500 --threads=2").results[1];
  EXPECT_EQ(once.ops, 5000);
  EXPECT_EQ(once.bytes, 5000 * 132);
  EXPECT_EQ(once.counters.at("full_scans"), 2);
  const Result timed = Drive("--benchmarks=scanaggregate --num=2500 --duration=0.1").results[0];
  EXPECT_EQ(timed.counters.at("full_scans"), *timed.ops / 2500);
  EXPECT_GE(timed.counters.at("scanned_bytes_per_sec"), 0.999 * *timed.bytes / *timed.seconds);
}

TEST_F(Workloads, DiskEstimatesAreNearTheTruth) {
  for (const std::string steps :
       {"l.i0", "l.i0,l.x", "tpcbload", "starjoinload", "scanaggregateload"}) {
    const DriverRun run =
        Drive("--num=20000 --compression_type=none --benchmarks=" + steps + ",flush");
    const Assessment estimate = driver::Assess(
        {steps.substr(steps.rfind(',') + 1), {{"num", "20000"}, {"compression_type", "none"}}});
    EXPECT_NEAR(1.0 * estimate.disk_bytes / *run.results.back().lsm->size_bytes, 1, 0.25) << steps;
  }
}

}  // namespace
}  // namespace rocksbench::test
