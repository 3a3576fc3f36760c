#include "logs/log_summary.h"

#include <gmock/gmock.h>

#include "logs/parsed_files.h"

namespace rocksbench::test {
namespace {

constexpr int64_t kGiB = 1 << 30;

void AddDump(ParsedDocument& log, int64_t session, int64_t gibibytes) {
  log.compaction_stats.push_back(
      {.session = session,
       .column_family = "default",
       .levels = {{.level = "L0", .write_bytes = gibibytes * kGiB, .seconds = 1},
                  {.level = "L1", .write_bytes = 2 * gibibytes * kGiB, .seconds = 3}},
       .sum = ParsedLevel{.write_bytes = 3 * gibibytes * kGiB},
       .flush_bytes = gibibytes * kGiB,
       .stall_causes = {{"memtable-limit-stops", gibibytes}}});
  log.db_stats.push_back(
      {.session = session,
       .cumulative = {.ingest_bytes = 2 * gibibytes * kGiB, .stall_seconds = 5}});
}

TEST(LogSummary, AddsEachOpeningsLastDump) {
  ParsedDocument log{.kind = "log"};
  AddDump(log, 1, 1);
  AddDump(log, 1, 4);
  AddDump(log, 2, 2);
  const LogSummary summary = *SummariseLog(log);
  EXPECT_EQ(summary.source, "tables");
  EXPECT_EQ(summary.write_bytes, 18 * kGiB);
  EXPECT_EQ(summary.w_amp, 1.5);
  EXPECT_EQ(summary.w_amp_of_flushed, 3);
  EXPECT_EQ(summary.stall_seconds, 10);
  EXPECT_EQ(summary.column_families.at(0).levels.at(1).write_bytes, 12.0 * kGiB);
  EXPECT_EQ(summary.stall_causes.at(0).stalls, 6);
}

TEST(LogSummary, LeavesOutTheStallTimeThatRocksDb89Corrupts) {
  ParsedDocument log{.kind = "log"};
  AddDump(log, 1, 1);
  log.db_stats.back().cumulative.stall_seconds = 1.7e9;
  EXPECT_EQ(SummariseLog(log)->stall_seconds, std::nullopt);
  EXPECT_EQ(SummariseLog(log)->stall_causes.at(0).stalls, 1);
}

TEST(LogSummary, AnOpeningThatOnlyCompactsKeepsTheIngestKnown) {
  ParsedDocument log{.kind = "log"};
  log.jobs = {{.kind = "flush", .input_bytes = 200, .write_bytes = 100},
              {.session = 2, .kind = "compaction", .write_bytes = 500}};
  EXPECT_EQ(SummariseLog(log)->w_amp, 3);
}

TEST(LogSummary, CountsTheStallsAfterTheLastDumpAndGivesThemNoTime) {
  const auto at = [](int second) { return "2024-01-05T10:00:" + std::to_string(second); };
  ParsedDocument log{.kind = "log"};
  AddDump(log, 1, 4);
  log.compaction_stats[0].time = log.db_stats[0].time = at(20);
  for (const int second : {15, 25, 29})
    log.stalls.push_back(
        {.time = at(second), .column_family = "default", .cause = "memtable-limit-stops"});
  const LogSummary summary = *SummariseLog(log);
  EXPECT_EQ(summary.stall_causes.at(0).stalls, 4 + 2);
  EXPECT_EQ(summary.stalls_after_dump, 2);
  EXPECT_EQ(summary.seconds_after_dump, 9);
  EXPECT_EQ(summary.stall_seconds, 5);
  log.db_stats[0].cumulative.stall_seconds = 0;
  EXPECT_EQ(SummariseLog(log)->stall_seconds, std::nullopt);
}

TEST(LogSummary, ARemedyFollowsTheJobsAndTheSettingsOfTheOpeningThatStalled) {
  ParsedDocument log{.kind = "log"};
  log.options = {{.scope = "column_family",
                  .column_family = "a",
                  .name = "max_write_buffer_number",
                  .value = "3"},
                 {.scope = "column_family",
                  .column_family = "b",
                  .name = "max_write_buffer_number",
                  .value = "4"},
                 {.session = 2,
                  .scope = "column_family",
                  .column_family = "a",
                  .name = "max_write_buffer_number",
                  .value = "5"}};
  log.stalls = {{.time = "2024", .column_family = "a", .cause = "memtable-limit-stops"}};
  log.jobs = {{.kind = "flush",
               .column_family = "a",
               .seconds = 10,
               .cpu_seconds = 8,
               .write_bytes = 100,
               .compression = "Zlib"}};
  const auto remedy = [&] { return SummariseLog(log)->stall_causes.at(0).remedy; };
  EXPECT_THAT(remedy(), testing::HasSubstr("max_write_buffer_number (3)"));
  EXPECT_THAT(remedy(), testing::HasSubstr("Zlib and are on a CPU for 80%"));
  log.options.push_back({.scope = "db", .name = "max_background_flushes", .value = "1"});
  EXPECT_THAT(remedy(), testing::EndsWith("and max_background_flushes (1)."));
  log.jobs[0].cpu_seconds = 1;
  log.jobs.push_back({.kind = "compaction",
                      .column_family = "a",
                      .seconds = 90,
                      .cpu_seconds = 90,
                      .output_level = 0});
  EXPECT_THAT(remedy(), testing::HasSubstr("only 10% of their time, so look at the storage"));
}

TEST(LogSummary, PrefersJobsOnlyWhereTheyCoverTheTables) {
  ParsedDocument log{.kind = "log"};
  log.jobs = {{.time = "2024-01-05T10:00:02.000000",
               .kind = "flush",
               .seconds = 2,
               .input_bytes = 200,
               .write_bytes = 100},
              {.time = "2024-01-05T10:00:12.000000",
               .kind = "compaction",
               .seconds = 1,
               .output_level = 2,
               .write_bytes = 500}};
  const LogSummary by_jobs = *SummariseLog(log);
  EXPECT_EQ(by_jobs.source, "jobs");
  EXPECT_EQ(by_jobs.w_amp, 3);
  EXPECT_NEAR(by_jobs.activity.front().write_bytes_per_sec, 50, 1e-3);
  EXPECT_EQ(by_jobs.activity[60].write_bytes_per_sec, 0);
  EXPECT_NEAR(by_jobs.activity.back().write_bytes_per_sec, 500, 1e-3);
  AddDump(log, 1, 4);  // As in a LOG that has rolled.
  EXPECT_EQ(SummariseLog(log)->write_bytes, 12 * kGiB);
}

TEST(ParsedFiles, ARepeatedBenchmarkIsNoSecondTrial) {
  const auto output = [](const char* file, double rate) {
    const Result result{.benchmark = "readrandom", .ops_per_sec = rate};
    return ParsedDocument{.kind = "db_bench", .file = file, .results = {result, result}};
  };
  const RunData run =
      RunFromParsed(std::vector{output("/x/old/out", 100), output("/x/new/out", 80)});
  const std::vector<Comparison> comparisons = Compare(run);
  ASSERT_EQ(comparisons.size(), 2);
  const Cell& cell = comparisons[1].cells.at(1);
  EXPECT_EQ(cell.step, "readrandom (2)");
  EXPECT_EQ(cell.arm, "new/out");
  EXPECT_DOUBLE_EQ(*cell.ratio, 0.8);
  EXPECT_FALSE(cell.ratio_low);
  EXPECT_EQ(cell.verdict, Verdict::kUnresolved);
}

}  // namespace
}  // namespace rocksbench::test
