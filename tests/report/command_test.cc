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

TEST_F(ReportCommand, ShowsADumpsBytesWithNoMoreDigitsThanItHas) {
  WriteFile(dir_ / "dump", "Level Files Read(GB) Write(GB)\n L0 1/0 0.0 0.1\n Sum 1/0 0.0 0.1\n");
  EXPECT_THAT(Report({dir_ / "dump"}).out, testing::ContainsRegex("L0 +1 +<0.05 GiB +0.1 GiB"));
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
