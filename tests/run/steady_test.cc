#include <csignal>

#include "run_fixture.h"

namespace rocksbench::test {
namespace {

class Steady : public RunTest {
 protected:
  const Result& Only(const std::string& step, const std::string& arm = "") {
    run_ = Stored();
    for (const Measurement& measurement : run_.measurements) {
      if (measurement.step == step && (arm.empty() || measurement.arm == arm))
        return measurement.result.value();
    }
    throw std::runtime_error("no result of " + step);
  }

  static std::string WarningsOf(const Json& report) { return Dump(report["warnings"]); }

  // 4 MB of data in three levels.
  const std::string small_ =
      "--set num=10k --set write_buffer_size=256KiB --set target_file_size_base=256KiB --set "
      "max_bytes_for_level_base=1MiB --set cache_type=lru_cache ";
  RunData run_;
};

TEST_F(Steady, IsTheDefaultAndRestsOnWholeCyclesOfAnAgedTree) {
  const Json report = Measure(small_ + "--steps fillseq,readrandom,overwrite,fwdrange --trials 1");
  const Json& cells = report["cells"];
  for (const Json& cell : cells) EXPECT_EQ(cell["regime"], "steady");
  EXPECT_THAT(
      (std::vector{cells[0]["steady"], cells[1]["steady"], cells[2]["steady"], cells[3]["steady"]}),
      testing::ElementsAre(nullptr, nullptr, true, true));
  const Result& overwrite = Only("overwrite");
  EXPECT_GT(overwrite.steady->turnovers, 1);
  EXPECT_GE(overwrite.steady->cycles, 1);
  EXPECT_GE(overwrite.steady->flushes, 4);
  EXPECT_GT(overwrite.lsm->w_amp, 1);
  // The lead-in is in neither figure.
  EXPECT_NEAR(*overwrite.ops, *overwrite.lsm->keys_written, 0.05 * *overwrite.ops);
  std::set<Phase> phases;
  for (const TimelineEntry& entry : run_.timeline) {
    phases.insert(entry.point.phase);
    EXPECT_TRUE(entry.point.l0_files && entry.point.debt_bytes);
  }
  EXPECT_THAT(phases, testing::IsSupersetOf({Phase::kLeadIn, Phase::kMeasured, Phase::kSampled}));
}

// A tidy tree has one place to look for each key, so a filter there only costs.
TEST_F(Steady, AReaderMeetsOverlappingLevelsWhichASettledTreeLacks) {
  const auto blocks_for_each_get = [&](const std::string& regime) {
    fs::remove_all(Out());
    Measure(small_ +
            "--steps readrandom --set bloom_bits=0 --set duration=0.1 --trials 1 --regime " +
            regime);
    const Result& result = Only("readrandom");
    EXPECT_EQ(result.found, result.ops);
    EXPECT_EQ(result.lsm->ingest_bytes, 0);
    return static_cast<double>(result.reads->data_block_hits + result.reads->data_block_misses) /
           *result.ops;
  };
  EXPECT_NEAR(blocks_for_each_get("settled"), 1, 0.05);
  EXPECT_GT(blocks_for_each_get("steady"), 1.7);
}

// In real time, one cycle would take 17 minutes.
TEST_F(Steady, APacedWriterSkipsAheadAndKeepsItsRate) {
  Measure(small_ + "--steps readwhilewriting --set benchmark_write_rate_limit=1000 --trials 1");
  const Result& result = Only("readwhilewriting");
  EXPECT_TRUE(result.steady->reached);
  EXPECT_GT(result.steady->skipped_seconds, 0.9 * *result.seconds);
  EXPECT_NEAR(*result.lsm->ingest_bytes / *result.seconds, 1000, 100);
  EXPECT_GT(result.lsm->w_amp, 1);
  EXPECT_TRUE(result.writer->sustained);
  EXPECT_NEAR(*result.calls, *result.ops, 0.01 * *result.ops);
}

TEST_F(Steady, ACountThatIsGivenIsRunAsItIsAndMayLeaveNoVerdict) {
  const Json report =
      Measure(small_ + "--steps overwrite --set writes=500 --vary threads=1,1 --trials 2");
  EXPECT_EQ(Only("overwrite").ops, 500);
  EXPECT_EQ(report["cells"][1]["steady"], false);
  EXPECT_EQ(report["cells"][1]["verdict"], "unresolved");
  EXPECT_EQ(report["cells"][1]["more_trials"], nullptr);
  EXPECT_THAT(WarningsOf(report),
              testing::AllOf(HasSubstr("not-steady"), HasSubstr("before one compaction cycle")));
}

TEST_F(Steady, ABudgetThatCannotAgeTheTreeGivesNoVerdictButTheTimeNeeded) {
  const Json report = Measure(
      "--steps overwrite --set num=1000 --set write_buffer_size=1GiB --vary threads=1,1 --budget "
      "1s");
  EXPECT_EQ(report["cells"][1]["steady"], false);
  EXPECT_GT(Only("overwrite").steady->seconds_needed, 1);
  EXPECT_THAT(WarningsOf(report), HasSubstr("ageing ran out of time"));
}

TEST_F(Steady, ATreeThatCanOnlyGrowGetsNoVerdict) {
  const Json off = Measure(small_ +
                           "--steps overwrite --set disable_auto_compactions=1 --set writes=1k "
                           "--vary threads=1,1 --trials 2");
  EXPECT_EQ(off["cells"][1]["verdict"], "unresolved");
  EXPECT_THAT(WarningsOf(off), HasSubstr("automatic compactions are off"));
  fs::remove_all(Out());
  Measure(small_ +
          "--steps mergerandom --set merge_operator=stringappend --set writes=100 --trials 1");
  EXPECT_THAT(Only("mergerandom").steady->trending, testing::Contains("level sizes"));
}

TEST_F(Steady, UniversalCompactionAndAMixThatOnlyReadsGetThereToo) {
  const Json report = Measure(
      small_ +
      "--steps overwrite,mixed --set compaction_style=universal --set mix=get=1 --trials 2");
  for (const Json& cell : report["cells"]) EXPECT_EQ(cell["steady"], true) << cell;
}

TEST_F(Steady, KeptTreesAreNotAgedAgain) {
  for (const size_t overheads : {2, 0}) {
    fs::remove_all(Out());
    Measure(small_ + "--steps overwrite --set writes=100 --trials 1 --keep-db");
    EXPECT_EQ(Stored().overheads.size(), overheads);
    EXPECT_GT(Only("overwrite").steady->turnovers, 1);
  }
}

TEST_F(Steady, AnInterruptedTrialKeepsItsTimeline) {
  Process run({RunCommand(
      small_ +
      "--steps overwrite --set duration=600 --set report_interval_seconds=0.05 --trials 1")});
  const std::string timeline = Out() + "/timeline.jsonl";
  for (std::string line;
       !fs::exists(timeline) || ReadFile(timeline).find("\"measured\"") == std::string::npos;)
    ASSERT_NE(run.ReadLine(line, 0.05), Process::Read::kEnd) << run.Errors();
  kill(run.pid(), SIGINT);
  EXPECT_EQ(run.Wait(), 130);
  EXPECT_THAT(Stored().measurements, testing::IsEmpty());
  EXPECT_GT(Stored().timeline.back().point.ops, 0);
  EXPECT_EQ(Execute(Rocksbench({"report", Out(), "--format", "html"})).status, 0);
}

TEST_F(Steady, TheUsersTreeIsTakenAsItStandsAndAgedOnlyForAnotherShape) {
  ASSERT_EQ(Execute({Program("rocksbench-driver"), "--db=" + dir_ / "user", "--num=3000",
                     "--write_buffer_size=128KiB", "--level0_file_num_compaction_trigger=10",
                     "--benchmarks=filluniquerandom,flush"})
                .status,
            0);
  const std::string from = "--from-db user --steps readrandom --set duration=0.05 --trials 1 ";
  EXPECT_EQ(Measure(from + "--vary cache_size=8MiB")["cells"][0]["steady"], nullptr);
  EXPECT_EQ(Only("readrandom").lsm->levels.at(0).level, "L0");
  EXPECT_GE(Only("readrandom").lsm->levels.at(0).files, 3);
  fs::remove_all(Out());
  EXPECT_EQ(Measure(from + "--vary bloom_bits=10")["cells"][0]["steady"], true);
}

}  // namespace
}  // namespace rocksbench::test
