#include <sstream>

#include "parse_support.h"

namespace rocksbench::test {
namespace {

std::string EventLine(int job, const std::string& name, const std::string& fields) {
  return Message(R"(EVENT_LOG_v1 {"time_micros": 1000000, "job": )" + std::to_string(job) +
                 R"(, "event": ")" + name + "\", " + fields + '}');
}

// The fixture, with `prefix` in place of RocksDB's own.
std::string LogWithPrefix(const std::function<std::string(const std::string& stamp)>& prefix) {
  std::istringstream lines(Fixture("LOG"));
  std::string log;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("2027/"))
      line.replace(0, line.find(' ', 27) + 1, prefix(line.substr(0, 26)));
    log.append(line).append("\n");
  }
  return log;
}

TEST(Log, JoinsTheLinesOfEachJob) {
  const ParsedDocument log = ParseText(Fixture("LOG"));
  EXPECT_EQ(log.kind, "log");
  EXPECT_EQ(log.rocksdb_version, "7.8.3");
  EXPECT_THAT(Warnings(log), IsEmpty());
  ASSERT_EQ(log.jobs.size(), 9);
  EXPECT_EQ(Figures(log)["jobs"][0], Json::parse(R"({
    "time": "2027-01-04T11:01:41.378760", "session": 1, "kind": "flush", "job": 2,
    "column_family": "default", "reason": "Write Buffer Full", "seconds": 0.007892,
    "cpu_seconds": 0.000978, "input_level": null, "output_level": 0, "input_files": null,
    "output_files": 1, "input_bytes": 55818, "write_bytes": 28834, "blob_write_bytes": null,
    "keys_in": 443, "keys_out": 413, "subcompactions": null, "compression": "Snappy",
    "proximal_write_bytes": null, "key_bytes": 9912, "value_bytes": 41300, "deletes": 0})"));
  EXPECT_EQ(Figures(log)["jobs"][7], Json::parse(R"({
    "time": "2027-01-04T11:01:42.290774", "session": 1, "kind": "compaction", "job": 9,
    "column_family": "default", "reason": "LevelL0FilesNum", "seconds": 0.007872,
    "cpu_seconds": 0.001634, "input_level": 0, "output_level": 1, "input_files": 4,
    "output_files": 1, "input_bytes": 159620, "write_bytes": 120636, "blob_write_bytes": null,
    "keys_in": 2356, "keys_out": 1856, "subcompactions": 1, "compression": "Snappy",
    "proximal_write_bytes": null, "key_bytes": null, "value_bytes": null, "deletes": null})"));
  ASSERT_EQ(log.stalls.size(), 2);
  EXPECT_EQ(log.stalls[0].cause, "l0-file-count-limit-delays");
  EXPECT_EQ(log.stalls[0].amount, 3);
  EXPECT_EQ(log.stalls[0].rate_bytes_per_sec, 8388608);
  EXPECT_EQ(log.compaction_stats.at(1).priorities.at(1).jobs, 5);
}

TEST(Log, ATieredCompactionHasTwoOutputs) {
  for (const char* tier : {"penultimate", "proximal"}) {
    const TempDir dir;
    WriteFile(
        dir / "LOG",
        EventLine(
            4, "compaction_finished",
            Replaced(
                R"("output_level": 6, "num_output_files": 1, "total_output_size": 1000, )"
                R"("num_output_records": 10, "lsm_state": [0, 2, 1], "T_level_num_output_files": 2, )"
                R"("T_level_bytes_written": 300, "T_level_num_output_records": 4, )"
                R"("T_level_num_output_files_blob": 1, "T_level_bytes_written_blob": 20)",
                "T", tier)));
    const Job job = ParseDocument(dir / "LOG").jobs.at(0);
    EXPECT_EQ(job.output_files, 3);
    EXPECT_EQ(job.keys_out, 14);
    EXPECT_EQ(job.write_bytes, 1320);
    EXPECT_EQ(job.blob_write_bytes, 20);
    const Json report = Json::parse(
        Execute({Program("rocksbench"), "report", dir / "LOG", "--format", "json"}).out);
    std::map<std::string, int64_t> written;
    for (const Json& level : report["logs"][0]["column_families"][0]["levels"])
      written[level["level"]] = level["write_bytes"];
    EXPECT_EQ(written["L5"], 320);
    EXPECT_EQ(written["L6"], 1000);
  }
}

TEST(Log, OptionsKnowTheirScope) {
  std::map<std::string, std::string> options;
  for (const ParsedOption& option : ParseText(Fixture("LOG")).options) {
    options[option.scope + '/' + option.column_family.value_or("") + '/' + option.name] =
        option.value;
  }
  EXPECT_EQ(options.at("db//max_open_files"), "-1");
  EXPECT_EQ(options.at("column_family/default/write_buffer_size"), "65536");
  EXPECT_EQ(options.at("table/default/block_size"), "4096");
  EXPECT_EQ(options.at("table/default/block_cache_options.capacity"), "8388608");
}

TEST(Log, CephAndTikvPrefixesReadLikeTheNativeOne) {
  const Json native = Figures(ParseText(Fixture("LOG")));
  for (const std::string lead : {"", "debug "}) {
    EXPECT_EQ(Figures(ParseText(LogWithPrefix([&](const std::string& stamp) {
                return lead + "2027-01-04T" + stamp.substr(11) + "+0000 7f82bd676200  4 rocksdb: ";
              }))),
              native);
  }
  EXPECT_EQ(Figures(ParseText(LogWithPrefix([](const std::string& stamp) {
              return "[2027/01/04 " + stamp.substr(11) + " +08:00][5][INFO] ";
            }))),
            native);
}

TEST(Log, ReopeningStartsASessionAndRollingDoesNot) {
  const std::string log = Fixture("LOG");
  const ParsedDocument reopened = ParseText(log + Replaced(log, "3STVZY", "OTHER1"));
  EXPECT_EQ(reopened.jobs.at(8).session, 1);
  EXPECT_EQ(reopened.jobs.at(9).session, 2);
  EXPECT_EQ(reopened.options.back().session, 2);
  EXPECT_EQ(reopened.compaction_stats.back().session, 2);

  const std::string header = Message("RocksDB version: 5.14.0") +
                             Message("Options.max_open_files: 9") +
                             Message("Options.comparator: bytewise");
  const size_t mid_job = log.rfind('\n', log.find("Generated table #21")) + 1;
  const ParsedDocument rolled = ParseText(std::string(log).insert(mid_job, header));
  EXPECT_EQ(rolled.jobs.at(7).session, 1);
  EXPECT_EQ(rolled.jobs.at(7).input_bytes, 159620);
  EXPECT_EQ(rolled.options.back().column_family, std::nullopt);
}

TEST(Log, AFolderGivesItsLogsFromTheOldest) {
  const TempDir db;
  const std::vector<std::string> names = {"LOG.old.999", "LOG.old.1000", "LOG"};
  for (int i = 0; i < 3; ++i) {
    WriteFile(db / names[i], EventLine(i, "flush_finished", R"("lsm_state": [1])"));
  }
  WriteFile(db / "000004.log", "not a LOG");
  ASSERT_EQ(Execute({"gzip", db / "LOG.old.1000"}).status, 0);
  std::vector<Count> ids;
  for (const Job& job : ParseDocument(db.path()).jobs) ids.push_back(job.job);
  EXPECT_THAT(ids, ElementsAre(0, 1, 2));
}

TEST(Events, ACutEventKeepsItsWholeFields) {
  const std::string event =
      EventLine(4, "compaction_finished", R"("output_level": 2, "total_output_size": 123456)");
  const ParsedDocument log = ParseText(event.substr(0, event.find("456")) + '\n' + event);
  EXPECT_THAT(Warnings(log), ElementsAre("event-broken:1"));
  EXPECT_EQ(log.jobs.at(0).output_level, 2);
  EXPECT_EQ(log.jobs.at(0).write_bytes, std::nullopt);
  EXPECT_EQ(log.jobs.at(1).write_bytes, 123456);
}

TEST(Events, StringsMayHoldQuotesAndRawBytes) {
  const ParsedDocument log =
      ParseText(EventLine(1, "table_file_creation",
                          R"("cf_name": "a"b\", "file_size": 7, "file_checksum": ")"
                          "\xFF\"\n\x01\"") +
                EventLine(1, "flush_finished", R"("lsm_state": [1])"));
  EXPECT_THAT(Warnings(log), IsEmpty());
  EXPECT_EQ(log.jobs.at(0).column_family, R"(a"b\)");
  EXPECT_EQ(log.jobs.at(0).write_bytes, 7);
}

TEST(Events, AnAtomicFlushIsOneJobForEachFamily) {
  const auto flush = [](const std::string& family, const std::string& bytes) {
    return Message("[db/flush_job.cc:1] [" + family + "] [JOB 3] Flushing memtable") +
           EventLine(3, "flush_started", R"("num_entries": 5)") +
           EventLine(3, "table_file_creation", R"("file_size": )" + bytes);
  };
  const std::string finish = EventLine(3, "flush_finished", R"("lsm_state": [1])");
  const ParsedDocument log =
      ParseText(flush("a", "100") + flush("b", "200") +
                EventLine(3, "blob_file_creation", R"("total_blob_bytes": 50)") + finish + finish);
  ASSERT_EQ(log.jobs.size(), 2);
  EXPECT_EQ(log.jobs[0].column_family, "a");
  EXPECT_EQ(log.jobs[0].write_bytes, 100);
  EXPECT_EQ(log.jobs[1].column_family, "b");
  EXPECT_EQ(log.jobs[1].write_bytes, 250);
}

}  // namespace
}  // namespace rocksbench::test
