#include <algorithm>

#include "base/text.h"
#include "parse_support.h"

namespace rocksbench::test {
namespace {

// Half of the last digit that each figure is printed with.
constexpr double kTableBytes = 0.05 * kGiB;
constexpr double kTotalBytes = 0.005 * kGiB;
constexpr double kFlushBytes = 0.0005 * kGiB;
constexpr double kTableSeconds = 0.00501;
// The live figures come from gigabytes with six decimals, a few of them added up.
constexpr double kLiveBytes = 4e-6 * kGiB;

std::vector<std::string> DriversAtHand() {
  const char* const listed = std::getenv("ROCKSBENCH_TEST_DRIVERS");
  std::vector<std::string> drivers = Split(listed != nullptr ? listed : "", ':');
  std::erase(drivers, "");
  drivers.insert(drivers.begin(), Program("rocksbench-driver"));
  return drivers;
}

void ExpectLevelsAgree(const CompactionStats& text, const LsmStats& live) {
  ASSERT_GE(live.levels.size(), 3);
  for (const LevelStats& level : live.levels) {
    SCOPED_TRACE(level.level);
    const auto row = std::ranges::find(text.levels, level.level, &ParsedLevel::level);
    ASSERT_NE(row, text.levels.end());
    EXPECT_EQ(row->files, level.files);
    EXPECT_EQ(row->jobs, level.jobs);
    EXPECT_NEAR(row->size_bytes.value(), *level.size_bytes, 0.005 * kMiB + 1);
    EXPECT_NEAR(row->read_bytes.value(), *level.read_bytes, kTableBytes);
    EXPECT_NEAR(row->write_bytes.value(), *level.write_bytes, 2 * kTableBytes);  // With Wblob.
    EXPECT_NEAR(row->seconds.value(), *level.seconds, kTableSeconds);
    EXPECT_NEAR(row->cpu_seconds.value(), *level.cpu_seconds, kTableSeconds);
  }
}

void ExpectDumpAgrees(const ParsedDocument& document, const LsmStats& live) {
  EXPECT_THAT(Warnings(document), IsEmpty());
  ASSERT_FALSE(document.compaction_stats.empty() || document.db_stats.empty());
  const CompactionStats& text = document.compaction_stats.back();
  ExpectLevelsAgree(text, live);
  EXPECT_EQ(text.session, 1);
  EXPECT_NEAR(text.flush_bytes.value(), *live.flush_bytes, kFlushBytes + kLiveBytes);
  EXPECT_NEAR(text.write_bytes.value(), *live.flush_bytes + *live.compaction_bytes,
              kTotalBytes + kLiveBytes);
  EXPECT_GT(text.sum.value().write_bytes, 0) << "the load must show in tenths of a gigabyte";
  EXPECT_EQ(text.stalls, live.stalls);
  CountMap causes = text.stall_causes;
  std::erase_if(causes, [](const auto& cause) { return cause.second == 0; });
  EXPECT_EQ(causes, live.stall_causes);

  const WriteStats& writes = document.db_stats.back().cumulative;
  EXPECT_EQ(writes.keys_written, live.keys_written);
  EXPECT_NEAR(writes.ingest_bytes.value(), *live.ingest_bytes, kTotalBytes);
  EXPECT_NEAR(writes.stall_seconds.value(), *live.stall_seconds, 0.001);
}

void ExpectEventsAgree(const ParsedDocument& log, const LsmStats& live) {
  std::map<std::string, int64_t> bytes_by_kind;
  std::map<std::string, int64_t> bytes_by_level;
  std::map<std::string, int64_t> jobs_by_level;
  for (const Job& job : log.jobs) {
    EXPECT_EQ(job.column_family, "default");
    EXPECT_TRUE(job.reason && job.seconds && job.input_bytes && job.keys_in && job.keys_out)
        << "line " << job.line;
    const std::string level = 'L' + std::to_string(job.output_level.value());
    bytes_by_kind[job.kind] += job.write_bytes.value();
    bytes_by_level[level] += job.write_bytes.value();
    ++jobs_by_level[level];
  }
  EXPECT_NEAR(bytes_by_kind["flush"], *live.flush_bytes, kLiveBytes);
  EXPECT_NEAR(bytes_by_kind["compaction"], *live.compaction_bytes, kLiveBytes);
  for (const LevelStats& level : live.levels) {
    EXPECT_NEAR(bytes_by_level[level.level], *level.write_bytes, kLiveBytes) << level.level;
    EXPECT_EQ(jobs_by_level[level.level], level.jobs) << level.level;
  }
  CountMap stalls;
  for (const Stall& stall : log.stalls) ++stalls[stall.cause];
  EXPECT_FALSE(stalls.empty()) << "the load must stall";
  EXPECT_EQ(stalls, live.stall_causes);
}

void ExpectTextAgreesWithLiveFigures(const std::string& driver) {
  SCOPED_TRACE(driver);
  const TempDir folder;
  // The larger values go to blob files. The slow reads leave time for a dump of the settled tree.
  const Ran ran = Execute({driver,
                           "--db=" + folder / "db",
                           "--json=" + folder / "json",
                           "--benchmarks=filluniquerandom,readrandom,stats",
                           "--settle_after",
                           "--num=40000",
                           "--value_size_distribution_type=uniform",
                           "--value_size_min=500",
                           "--value_size_max=1500",
                           "--enable_blob_files",
                           "--min_blob_size=1400",
                           "--compression_type=none",
                           "--write_buffer_size=1048576",
                           "--target_file_size_base=1048576",
                           "--max_bytes_for_level_base=4194304",
                           "--level0_file_num_compaction_trigger=3",
                           "--level0_slowdown_writes_trigger=3",
                           "--delayed_write_rate=1000000000",
                           "--duration=3",
                           "--benchmark_read_rate_limit=100",
                           "--stats_dump_period_sec=1"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  const std::vector<Json> records = ParseJsonLines(ReadFile(folder / "json"));
  const auto first =
      std::ranges::find_if(records, [](const Json& record) { return record["type"] == "result"; });
  ASSERT_NE(first, records.end());
  const auto load = first->get<Result>();
  const LsmStats live = load.lsm.value();
  EXPECT_GT(live.blob_write_bytes, 0);

  const ParsedDocument log = ParseDocument(folder / "db");
  ExpectDumpAgrees(log, live);
  ExpectEventsAgree(log, live);

  SCOPED_TRACE("standard output");
  const ParsedDocument output = ParseText(ran.out);
  ExpectDumpAgrees(output, live);
  EXPECT_EQ(output.rocksdb_version.value(), log.rocksdb_version);
  EXPECT_EQ(output.results.at(0).ops, load.ops);
  EXPECT_NEAR(output.results.at(0).ops_per_sec.value(), *load.ops_per_sec, 0.5);
  EXPECT_NEAR(output.results.at(0).latency_ns.p99.value(), *load.latency_ns.p99, 0.501);
}

// One test for all, as ctest keeps its list of tests when the variable changes.
TEST(LiveLog, AgreesWithTheFiguresOfEachDriver) {
  for (const std::string& driver : DriversAtHand()) ExpectTextAgreesWithLiveFigures(driver);
}

}  // namespace
}  // namespace rocksbench::test
