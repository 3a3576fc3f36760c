#include "run_fixture.h"

namespace rocksbench::test {
namespace {

class OwnWorkload : public RunTest {
 protected:
  Ran Report(const Args& arguments) const {
    return Execute(Rocksbench(Args{"report"} + arguments));
  }

  // Every flush leaves L0 at its limit, so writes stall however fast the machine is.
  std::string StallingLog() const {
    const Ran ran = Execute(Args{Program("rocksbench-driver"), "--db=" + dir_ / "db"} +
                            Split("--benchmarks=fillrandom --num=10000 --key_size=24 "
                                  "--value_size=200 --num_column_families=2 "
                                  "--write_buffer_size=131072 --cf.default.write_buffer_size=64MiB "
                                  "--max_write_buffer_number=30 "
                                  "--level0_file_num_compaction_trigger=1 "
                                  "--level0_slowdown_writes_trigger=1 --block_size=2048",
                                  ' '));
    EXPECT_EQ(ran.status, 0) << ran.err;
    return dir_ / "db/LOG";
  }
};

TEST_F(OwnWorkload, AMetricJudgesOneKindOfOperation) {
  const Json report =
      Measure(kTiny + " --steps mixed --metric scan.p50 --vary scan_length=1,1000 --trials 2");
  double sum = 0;
  for (const Measurement& trial : Stored().measurements) {
    if (trial.arm == "scan_length=1000") sum += *trial.result->operations.at("scan").latency_ns.p50;
  }
  EXPECT_NEAR(report["cells"][1]["value"].get<double>(), sum / 2, 1e-3);
  EXPECT_GT(report["cells"][1]["ratio"], 2);
  const std::string text = Report({Out()}).out;
  EXPECT_THAT(text, HasSubstr("By p50 latency of scan"));
  EXPECT_THAT(text, HasSubstr("mixed: put"));
  EXPECT_THAT(Report({Out(), "--metric", "merge.p99"}).err, HasSubstr("operation-not-run"));
  EXPECT_THAT(Report({Out(), "--metric", "gte.p99"}).err, HasSubstr("'get.p99'"));
}

TEST_F(OwnWorkload, ReplaysATraceOfDbBenchOnClonesAndAsAPastedCommand) {
  if (!FindProgram("db_bench")) GTEST_SKIP() << "no db_bench";
  const std::string db = dir_ / "db", trace = dir_ / "trace";
  ASSERT_EQ(Execute({"db_bench", "--db=" + db, "--num=500", "--benchmarks=fillseq,flush"}).status,
            0);
  ASSERT_EQ(Execute({"db_bench", "--db=" + db, "--num=500", "--benchmarks=seekrandom",
                     "--use_existing_db", "--trace_file=" + trace})
                .status,
            0);
  Measure(
      fmt::format("--from-db {} --steps replay --set trace_file={} --set scan_length=3 --trials 1 "
                  "--vary bloom_bits=0,10",
                  db, trace));
  EXPECT_EQ(Stored().measurements.at(1).result->operations.at("scan").ops, 500);
  EXPECT_THAT(Report({Out()}).out, HasSubstr("each scan read scan_length entries: 3."));
  fs::remove_all(Out());
  const Ran pasted =
      Try(fmt::format("--trials 1 -- --benchmarks=replay --use_existing_db --db={} --trace_file={} "
                      "--trace_replay_fast_forward=2 --trace_replay_threads=2",
                      db, trace));
  ASSERT_EQ(pasted.status, 0) << pasted.err;
  const Result result = *Stored().measurements.at(0).result;
  EXPECT_EQ(result.ops, 500);
  EXPECT_EQ(result.threads, 2);
  EXPECT_TRUE(result.rate);
}

TEST_F(OwnWorkload, ALogsReportEndsWithTheCommandThatReproducesItsStallAndTestsItsRemedies) {
  const std::string log = StallingLog();
  ASSERT_THAT(Report({log}).out, testing::EndsWith("\nrocksbench run --from-log " + log + "\n"));
  const Json report =
      Measure("--from-log " + log + " --regime settled --set reads=4000 --trials 1");
  EXPECT_THAT(report["answer"][0].get<std::string>(),
              HasSubstr("stalls as the LOG did, because L0 had too many files"));
  const RunData run = Stored();
  EXPECT_EQ(run.manifest.metric, "stall");
  const std::string family = "cf.column_family_name_000001.";
  EXPECT_EQ(run.manifest.arms.at(1).flags,
            (TextMap{{family + "level0_slowdown_writes_trigger", "20"}}));
  const TextMap& options =
      std::ranges::find(run.details, "as logged", &CellDetail::arm)->context.options;
  for (const auto& [name, value] : TextMap{{"write_buffer_size", "67108864"},
                                           {family + "write_buffer_size", "131072"},
                                           {"table.block_size", "2048"},
                                           {"enable_pipelined_write", "true"},
                                           {"workload.key_size", "24"},
                                           {"workload.value_size", "200"}})
    EXPECT_EQ(options.at(name), value) << name;
  EXPECT_THAT(Report({Out()}).out, HasSubstr("Guessed"));

  fs::remove_all(Out());
  const Json calm = Measure(
      "--from-log " + log +
      " --regime settled --set reads=10 --trials 1 --vary level0_slowdown_writes_trigger=20");
  EXPECT_THAT(calm["answer"][0].get<std::string>(),
              HasSubstr("The baseline did not stall, though"));
}

TEST_F(OwnWorkload, FromLogRefusesWhatIsNoLogOrBringsOtherData) {
  const std::string data = SourceDir() / "tests/parse/data";
  for (const auto& [words, cause] :
       TextMap{{"--from-log " + data + "/db_bench.txt", "is no LOG"},
               {"wal --from-log " + data + "/LOG", "its own study"},
               {"--from-db . --from-log " + data + "/LOG", "its own data"}}) {
    const Ran ran = Try(words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

TEST_F(OwnWorkload, RealLogsOfManyReleasesGivePlans) {
  const fs::path folder = SourceDir() / "../shared/samples";
  if (!fs::exists(folder)) GTEST_SKIP() << "no " << folder;
  for (const auto& file : fs::directory_iterator(folder)) {
    if (!file.path().filename().string().starts_with("log-")) continue;
    const Ran ran = Try("--dry-run --from-log " + file.path().string());
    EXPECT_EQ(ran.status, 0) << file << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("Guessed key order"));
  }
}

}  // namespace
}  // namespace rocksbench::test
