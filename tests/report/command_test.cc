#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "examples.h"

namespace rocksbench::test {
namespace {

class ReportCommand : public testing::Test {
 protected:
  // Of a run in which b is 10% slower in each of six trials.
  std::string Shard(int64_t shard, int64_t shards, const std::string& plan = "plan") {
    RunData run = PairOf(std::vector(6, 100.0), {90, 91, 89, 90, 91, 89});
    run.manifest.plan_id = plan;
    run.manifest.shard = shard;
    run.manifest.shards = shards;
    std::erase_if(run.measurements,
                  [&](const Measurement& m) { return m.trial % shards != shard - 1; });
    return WriteFolder(run, dir_ / ("folder " + std::to_string(++folders_)));
  }

  static Json AsJson(const Args& arguments) {
    const Ran ran = Report(arguments + Args{"--format", "json"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    return Json::parse(ran.out);
  }

  TempDir dir_;
  int folders_ = 0;
};

TEST_F(ReportCommand, MergedShardsEqualTheWholeRun) {
  EXPECT_EQ(AsJson({Shard(3, 3), Shard(1, 3), Shard(2, 3)})["cells"],
            AsJson({Shard(1, 1)})["cells"]);
}

TEST_F(ReportCommand, CountsARepeatedShardOnceAndNamesMissingOnes) {
  const Json report = AsJson({Shard(1, 3), Shard(1, 3)});
  EXPECT_EQ(report["cells"][1]["trials"], 2);
  EXPECT_EQ(report["seconds"]["total"], 8);
  EXPECT_EQ(report["warnings"][0]["id"], "repeated-shard");
  EXPECT_THAT(report["warnings"][1]["finding"].get<std::string>(), HasSubstr("Missing: 2/3, 3/3"));
}

TEST_F(ReportCommand, PoolsTwoRunsOfOnePlanButNotTheirCopies) {
  const std::string first = WriteFolder(PairOf({100, 100}, {90, 90}), dir_ / "night1");
  const std::string second = WriteFolder(PairOf({200, 200}, {80, 80}), dir_ / "night2");
  const RunData half_copied = PairOf({200, 200}, {80});
  const Json report = AsJson({WriteFolder(half_copied, dir_ / "copy"), first, second, first});
  EXPECT_EQ(report["cells"][0]["trials"], 4);
  EXPECT_EQ(report["cells"][1]["pairs"], 4);
  EXPECT_NEAR(report["cells"][1]["ratio"], 0.6, 1e-9);
  EXPECT_EQ(AsJson({first, second})["warnings"].at(0)["id"], "pooled-runs");
}

TEST_F(ReportCommand, GatesOnlyOnEveryShard) {
  const Args gate = {"--fail-on", "slower", "--threshold", "15%"};
  EXPECT_EQ(Report(Args{Shard(1, 2)} + gate).status, 1);
  EXPECT_EQ(Report(Args{Shard(1, 2), Shard(1, 2)} + gate).status, 1);
  EXPECT_EQ(Report(Args{Shard(1, 2), Shard(2, 2)} + gate).status, 0);
}

class Attempts : public ReportCommand {
 protected:
  // A rate of 0 is a failure.
  void Store(const std::string& attempt, const std::string& arm, double rate) {
    AddTrials(run_, "readrandom", arm, {std::max(rate, 1.0)});
    run_.measurements.back().attempt = attempt;
    if (rate > 0) return;
    run_.measurements.back().result.reset();
    run_.measurements.back().error = "killed";
  }
  Json Cells() { return AsJson({WriteFolder(run_, dir_ / "run")})["cells"]; }

  RunData run_ = PlanOf({"a", "b", "c"});
};

TEST_F(Attempts, ArmsThatNeverRanTogetherAreNoPair) {
  Store("1", "a", 100);
  Store("2", "b", 200);
  EXPECT_EQ(Cells()[1]["trials"], 1);
  EXPECT_EQ(Cells()[1]["pairs"], 0);
}

TEST_F(Attempts, ALaterFailedOrPartialOneHidesNoPair) {
  Store("1", "a", 100);
  Store("1", "b", 200);
  Store("1", "c", 0);
  Store("2", "a", 400);
  Store("2", "b", 0);
  Store("2", "c", 100);
  Store("3", "a", 900);
  Store("4", "c", 900);
  const Json cells = Cells();
  EXPECT_EQ(cells[0]["trials"], 2);
  EXPECT_NEAR(cells[1]["ratio"], 2, 1e-9);
  EXPECT_NEAR(cells[2]["ratio"], 0.25, 1e-9);
}

TEST_F(Attempts, AWholeRepeatReplacesTheEarlierOne) {
  for (const char* arm : {"a", "b", "c"}) Store("1", arm, 100);
  for (const char* arm : {"a", "b", "c"}) Store("2", arm, 300);
  for (const Json& cell : Cells()) EXPECT_EQ(cell["ops_per_sec"], 300);
}

TEST_F(ReportCommand, KeepsAllButATornLastLine) {
  const std::string folder = Shard(1, 1);
  const fs::path results = fs::path(folder) / kResultsFile;
  fs::resize_file(results, fs::file_size(results) - 30);
  const Json report = AsJson({folder});
  EXPECT_EQ(report["cells"][1]["trials"], 5);
  EXPECT_EQ(report["warnings"][0]["id"], "torn-line");
  const Ran text = Report({folder});
  EXPECT_THAT(text.err, HasSubstr("--resume"));
  EXPECT_THAT(text.out, Not(HasSubstr("--resume")));
}

TEST_F(ReportCommand, WarnsOfARecordOfNoKnownType) {
  const std::string folder = Shard(1, 1), results = fs::path(folder) / kResultsFile;
  WriteFile(results, boost::replace_first_copy(ReadFile(results), "measurement", "Measurement"));
  EXPECT_EQ(AsJson({folder})["warnings"].at(0)["id"], "broken-line");
}

TEST_F(ReportCommand, ReadsAFolderSavedOnWindows) {
  const std::string folder = Shard(1, 1);
  const Json clean = AsJson({folder});
  for (const auto& file : fs::directory_iterator(folder)) {
    WriteFile(file, "\xEF\xBB\xBF" + boost::replace_all_copy(ReadFile(file), "\n", "\r\n"));
  }
  EXPECT_EQ(AsJson({folder}), clean);
}

TEST_F(ReportCommand, FailsOnSlowerAfterPrinting) {
  const Ran ran = Report({Shard(1, 1), "--fail-on", "slower"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, HasSubstr("b is slower than a in readrandom"));
  EXPECT_EQ(Report({Shard(1, 1), "--fail-on", "slower", "--threshold", "15%"}).status, 0);
}

TEST_F(ReportCommand, JudgesAnotherMetric) {
  EXPECT_NEAR(AsJson({Shard(1, 1), "--metric", "p99"})["cells"][1]["ratio"], 1 / 0.9, 1e-3);
}

TEST_F(ReportCommand, RefusesBadInputWithItsCause) {
  const std::string folder = Shard(1, 2);
  WriteFile(dir_ / "notes.txt", "Nothing of RocksDB's.\n");
  const std::pair<Args, const char*> cases[] = {
      {{folder, Shard(2, 2, "other")}, "different plans"},
      {{folder, Shard(2, 3)}, "overlap"},
      {{folder, dir_ / "notes.txt"}, "Report them apart"},
      {{dir_ / "notes.txt"}, "notes.txt"},
      {{dir_ / "absent"}, "absent"},
      {{folder, "--format", "htm"}, "Did you mean 'html'"},
      {{folder, "--metric", "p98"}, "Did you mean 'p99'"},
      {{folder, "--threshold", "2"}, "such as 2%"},
      {{folder, "--fail-on", "faster"}, "slower"},
      {{folder, "--table", "levels"}, "--format tsv"}};
  for (const auto& [arguments, message] : cases) {
    const Ran ran = Report(arguments);
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_EQ(ran.out, "");
  }
}

TEST_F(ReportCommand, ComparesDbBenchOutputsWithoutAnInterval) {
  WriteFile(dir_ / "old", "readrandom   :       2.000 micros/op 500000 ops/sec;   55.3 MB/s\n");
  WriteFile(dir_ / "new", "readrandom   :       2.500 micros/op 400000 ops/sec;   44.3 MB/s\n");
  const Json report = AsJson({dir_ / "old", dir_ / "new"});
  EXPECT_EQ(report["answer"][0], "new is unresolved against old in readrandom (-20.0%).");
  EXPECT_TRUE(report["cells"][1].at("ratio_low").is_null());
}

// One benchmark that settles: a job that ends between two benchmarks would count in neither.
TEST_F(ReportCommand, ALogsTotalsAreTheDrivers) {
  const Ran driver = Execute({Program("rocksbench-driver"), "--db=" + dir_ / "db",
                              "--json=" + dir_ / "records", "--benchmarks=fillrandom",
                              "--settle_after=1", "--num=20000", "--write_buffer_size=256KiB"});
  ASSERT_EQ(driver.status, 0) << driver.err;
  double written = 0, ingested = 0;
  for (const Json& record : ParseJsonLines(ReadFile(dir_ / "records"))) {
    if (record["type"] != "result") continue;
    const auto lsm = record["lsm"].get<LsmStats>();
    written += *lsm.flush_bytes + *lsm.compaction_bytes;
    ingested += *lsm.ingest_bytes;
  }
  const Json log = AsJson({dir_ / "db"})["logs"][0];
  EXPECT_NEAR(log["write_bytes"], written, 0.01 * written);
  EXPECT_NEAR(log["ingest_bytes"], ingested, 0.06 * ingested);  // A memtable has no batch headers.
}

TEST_F(ReportCommand, ALogThatRolledIsOneWhetherNamedByItsFilesOrItsFolder) {
  const std::string log = ReadFile(SourceDir() / "tests/parse/data/LOG");
  const size_t mid_flush = log.rfind('\n', log.find("flush_finished")) + 1;
  WriteFile(dir_ / "db/LOG.old.5", log.substr(0, mid_flush));
  WriteFile(dir_ / "db/LOG", log.substr(mid_flush));
  Json by_files = AsJson({dir_ / "db/LOG", dir_ / "db/LOG.old.5"})["logs"];
  by_files[0]["file"] = dir_ / "db";
  EXPECT_EQ(by_files, AsJson({dir_ / "db"})["logs"]);
  EXPECT_THAT(Report({dir_ / "db"}).out, testing::ContainsRegex("LOG.old.5[ \n]and[ \n]LOG"));
  EXPECT_EQ(AsJson({dir_ / "db/LOG"})["logs"][0]["column_families"].size(), 1);
}

TEST_F(ReportCommand, ExplainsARealLogsStallsFirstAndThenItsReads) {
  const Ran driver =
      Execute(Args{Program("rocksbench-driver"), "--db=" + dir_ / "db"} +
              Split("--benchmarks=fillrandom,readrandom --num=10000 --write_buffer_size=128KiB "
                    "--level0_file_num_compaction_trigger=2 --level0_slowdown_writes_trigger=2 "
                    "--max_write_buffer_number=16 --cache_size=64KiB --statistics",
                    ' '));
  ASSERT_EQ(driver.status, 0) << driver.err;
  const std::string first = AsJson({dir_ / "db"})["answer"][0];
  EXPECT_THAT(first, testing::StartsWith("Writes stalled"));
  EXPECT_THAT(first, HasSubstr("level0_slowdown_writes_trigger (2)"));
  EXPECT_THAT(first, HasSubstr("write_buffer_size (128 KiB)"));
  WriteFile(dir_ / "out", driver.out);
  const Json reads = AsJson({dir_ / "out"})["logs"][0]["reads"];
  EXPECT_EQ(reads["lookups"], 10000);
  EXPECT_LT(reads["data_block_hit_ratio"], 0.5);
}

TEST_F(ReportCommand, NamesTheRateLimiterThatACloneLacks) {
  for (const bool limited : {true, false}) {
    const std::string db = dir_ / (limited ? "limited" : "free"), out = db + "-results";
    const Ran driver = Execute({Program("rocksbench-driver"), "--db=" + db, "--num=2000",
                                "--benchmarks=fillseq,flush",
                                limited ? "--rate_limiter_bytes_per_sec=100M" : "--threads=1"});
    ASSERT_EQ(driver.status, 0) << driver.err;
    const Ran run = Execute({"env", "ROCKSBENCH_HOME=" + dir_ / "home", Program("rocksbench"),
                             "run", "--from-db", db, "--steps", "readrandom", "--set",
                             "duration=0.05", "--trials", "1", "--out", out});
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(AsJson({out})["warnings"].dump().contains("a rate limiter"), limited);
  }
}

TEST_F(ReportCommand, ShowsADumpsBytesWithNoMoreDigitsThanItHas) {
  WriteFile(dir_ / "dump",
            "Level Files Read(GB) Write(GB)\n L0 1/0 0.0 0.1\n L1 1/0 0.2 0.2\n Sum 1/0 0.0 0.1\n");
  EXPECT_THAT(Report({dir_ / "dump"}).out, testing::ContainsRegex("L0 +1 +<0.05 GiB +0.1 GiB"));
  WriteFile(dir_ / "dump", "Level Files Read(GB) Write(GB)\n L0 1/0 0.0 0.1\n Sum 1/0 0.0 0.1\n");
  EXPECT_THAT(Report({dir_ / "dump"}).out, Not(HasSubstr("<0.05 GiB")));
}

TEST_F(ReportCommand, ExplainsASample) {
  const fs::path sample = SourceDir() / "../shared/samples/db_bench-6.21-universal.txt";
  if (!fs::exists(sample)) GTEST_SKIP() << "no samples";
  const Json log = AsJson({sample})["logs"][0];
  EXPECT_NEAR(log["w_amp"], 2.4, 0.05);
  EXPECT_NEAR(log["stall_seconds"], 44.8, 0.05);
  EXPECT_EQ(log["stall_causes"][0]["cause"], "memtable-limit-stops");
  EXPECT_EQ(log["stall_causes"][0]["stalls"], 70);
}

}  // namespace
}  // namespace rocksbench::test
