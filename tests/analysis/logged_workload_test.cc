#include "logs/logged_workload.h"

#include <fmt/core.h>

#include "logs/logged_options.h"
#include "logs/stall_remedy.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Job FlushAt(int second, const std::string& family, int64_t keys, int64_t key_size,
            int64_t value_size) {
  return {.time = fmt::format("2024-01-05T10:{:02}:{:02}.000000", second / 60, second % 60),
          .kind = "flush",
          .column_family = family,
          .seconds = 0.5,
          .write_bytes = keys * (key_size + value_size) / 4,
          .keys_in = keys,
          .keys_out = keys,
          .compression = "LZ4",
          .key_bytes = keys * (key_size + 8),
          .value_bytes = keys * value_size,
          .deletes = 0};
}

LoggedWorkload WorkloadIn(const ParsedDocument& log) {
  return WorkloadOfLog(log, *SummariseLog(log));
}

bool WasGuessed(const LoggedWorkload& workload, const std::string& subject) {
  return std::ranges::find(workload.readings, subject, &LogReading::subject)->guessed;
}

RC_GTEST_PROP(LoggedWorkload, EachFamilyGetsTheBytesThatItHad, ()) {
  const int64_t keys = *rc::gen::inRange(1000, 100'000), value_size = *rc::gen::inRange(50, 2000);
  ParsedDocument log{.kind = "log"};
  for (int second = 0; second < 100; second += 10) {
    log.jobs.push_back(FlushAt(second, "default", 5000, 24, 100));
    log.jobs.push_back(FlushAt(second + 1, "orders", keys, 24, value_size));
  }
  const LoggedWorkload workload = WorkloadIn(log);
  RC_ASSERT(workload.data.at("key_size") == "24");
  RC_ASSERT(workload.data.at("compression_ratio") == "0.25");
  const std::string weights = workload.writing.at("column_family_weights");
  const double of_orders = std::stod(workload.writing.at("rate")) *
                           (24 + std::stod(workload.data.at("value_size"))) *
                           std::stod(weights.substr(weights.find(':') + 1));
  RC_ASSERT(std::abs(of_orders / (keys * (24 + value_size) / 10.0) - 1) < 0.01);
}

TEST(LoggedWorkload, OffersWhatGotThroughWhileTheWorstStretchWasNotStalled) {
  ParsedDocument log{.kind = "log", .jobs = {FlushAt(0, "default", 1000, 20, 65)}};
  for (const double stalled : {0, 75, 10}) {
    const WriteStats writes{
        .writes = 1000, .keys_written = 1000, .ingest_bytes = 100'000, .stall_seconds = stalled};
    log.db_stats.push_back({.interval_seconds = 100, .cumulative = writes, .interval = writes});
  }
  const LoggedWorkload workload = WorkloadIn(log);
  EXPECT_EQ(workload.writing.at("rate"), "40");
  EXPECT_EQ(workload.stall_share, 0.75);
  EXPECT_FALSE(WasGuessed(workload, "write rate"));
  EXPECT_TRUE(WasGuessed(workload, "size"));
}

TEST(LoggedWorkload, ALargeDatabaseIsCutDownAndSaysSo) {
  ParsedDocument log{.kind = "log", .jobs = {FlushAt(0, "default", 1000, 20, 980)}};
  log.compaction_stats = {{.column_family = "default", .sum = ParsedLevel{.size_bytes = 250e9}}};
  const LoggedWorkload workload = WorkloadIn(log);
  EXPECT_EQ(workload.data.at("num"), "2000000");
  EXPECT_THAT(std::ranges::find(workload.readings, "size", &LogReading::subject)->basis,
              HasSubstr("num=1000000000 "));
  EXPECT_FALSE(workload.writing.contains("rate"));
}

ParsedDocument LogWithOptions(const std::vector<std::array<std::string, 3>>& options) {
  ParsedDocument log{.kind = "log"};
  for (const auto& [scope, name, value] : options)
    log.options.push_back({.scope = scope,
                           .column_family = scope == "db" ? Text() : "default",
                           .name = name,
                           .value = value});
  return log;
}

TEST(LoggedOptions, AreSpelledForAFileLessWhatTheReleaseRefuses) {
  LoggedOptions logged(LogWithOptions({{"db", "max_background_jobs", "6"},
                                       {"db", "env", "0x7f40"},
                                       {"column_family", "comparator", "my.Comparator"},
                                       {"table", "checksum", "1"},
                                       {"table", "format_version", "99"},
                                       {"column_family", "compression[0]", "NoCompression"},
                                       {"column_family", "compression[1]", "ZSTD"}}),
                       1, {"default", "a#b"}, [](const std::string&) { return "integer"; });
  logged.KeepAccepted([](const std::string& text) { return !text.contains("=99"); });
  const std::string text = logged.FileText();
  EXPECT_THAT(text, HasSubstr("[DBOptions]\n  max_background_jobs=6\n[CFOptions"));
  EXPECT_THAT(text, HasSubstr("\"a\\#b\"]\n  compression_per_level=kNoCompression:kZSTD\n"));
  EXPECT_THAT(text, HasSubstr("checksum=kCRC32c"));
  EXPECT_THAT(text, Not(HasSubstr("format_version")));
  std::vector<std::string> guesses;
  for (const LogReading& reading : logged.Readings()) {
    if (reading.guessed) guesses.push_back(reading.value);
  }
  EXPECT_THAT(guesses, testing::ElementsAre("a#b", "comparator (my.Comparator)", "format_version"));
}

TEST(RemedyFlags, FollowTheCauseAndTheLoggedValues) {
  const ParsedDocument log = LogWithOptions({{"db", "max_background_jobs", "6"},
                                             {"column_family", "write_buffer_size", "1000"},
                                             {"column_family", "max_write_buffer_number", "3"},
                                             {"column_family", "level0_stop_writes_trigger", "8"}});
  const auto remedies = [&](const std::string& cause) {
    return RemedyFlags({.cause = cause, .column_family = "default", .last_session = 1}, log,
                       "cf.default.");
  };
  EXPECT_EQ(remedies("l0-file-count-limit-stops"),
            (std::vector<TextMap>{{{"cf.default.level0_stop_writes_trigger", "36"}},
                                  {{"cf.default.write_buffer_size", "4000"}},
                                  {{"max_background_jobs", "12"}, {"max_subcompactions", "4"}}}));
  EXPECT_EQ(remedies("memtable-limit-stops"),
            (std::vector<TextMap>{
                {{"cf.default.max_write_buffer_number", "6"}, {"max_background_jobs", "12"}}}));
  EXPECT_THAT(remedies("something-new"), testing::IsEmpty());
}

}  // namespace
}  // namespace rocksbench::test
