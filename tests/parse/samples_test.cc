#include <cmath>

#include "parse_support.h"

namespace rocksbench::test {
namespace {

// Public files from many releases, which are kept outside the project.
struct Sample {
  std::string file;
  std::string kind;
  std::map<std::string, size_t> counts;  // Of each list; no warnings unless named.
  std::map<std::string, Json> figures;   // By JSON pointer, as the file's text has them.
};

Json Bytes(double number, int64_t unit) { return std::llround(number * unit); }

const std::vector<Sample> kSamples = {
    {"db_bench-10.9.0-readwhilewriting.txt",
     "db_bench",
     {{"results", 1}, {"intervals", 21}},
     {{"/rocksdb_version", "10.9.0"},
      {"/results/0/ops_per_sec", 225},
      {"/results/0/found", 7977589},
      {"/intervals/20/thread", 1},
      {"/statistics/0/tickers/rocksdb.bytes.written", 208846347744},
      {"/statistics/0/histograms/rocksdb.db.get.micros/p99", 1833.611495}}},
    {"db_bench-4.1-fork-progress.txt",
     "db_bench",
     {{"results", 4}},
     {{"/results/0/thread_ns_per_op", 21637},
      {"/results/0/ops_per_sec", nullptr},
      {"/results/3/thread_ns_per_op", 25870},
      {"/results/3/found", 4000000}}},
    {"db_bench-6.21-universal.txt",
     "db_bench",
     {{"results", 1}, {"compaction_stats", 1}},
     {{"/rocksdb_version", nullptr},
      {"/results/0/ops_per_sec", 69006},
      {"/compaction_stats/0/sum/write_bytes", Bytes(12.2, kGiB)},
      {"/compaction_stats/0/sum/files_compacting", 11},
      {"/compaction_stats/0/flush_bytes", Bytes(4.976, kGiB)},
      {"/db_stats/0/cumulative/ingest_bytes", Bytes(5.14, kGiB)}}},
    {"db_bench-6.x-interval-fragment.txt",
     "db_bench",
     {{"results", 0}, {"compaction_stats", 1}},
     {{"/intervals/0/ops_per_sec", 4596.2},
      {"/compaction_stats/0/levels/1/w_amp", 1695.6},
      {"/compaction_stats/0/priorities/2/seconds_per_job", 0.013},
      {"/db_stats/0/interval/ingest_bytes", Bytes(0.3, kMiB)}}},
    {"db_bench-7.6.0-intervals.txt",
     "db_bench",
     {{"intervals", 4}, {"compaction_stats", 5}, {"histograms", 3}},
     {{"/results/0/ops_per_sec", 224369},
      {"/compaction_stats/4/sum/size_bytes", Bytes(50.05, kMiB)},
      {"/db_stats/4/cumulative/writes", 1000000},
      {"/statistics/0/histograms/rocksdb.db.write.micros/sum", 4305299}}},
    {"log-10.4.2-five-cf.txt",
     "log",
     {{"compaction_stats", 15}, {"db_stats", 9}, {"block_caches", 15}},
     {{"/compaction_stats/1/column_family", "_series_meta"},
      {"/compaction_stats/14/sum/write_uncompressed_bytes", 0},
      {"/db_stats/8/uptime_seconds", 4800.1},
      {"/db_stats/8/cumulative/keys_written", 50000},
      {"/db_stats/8/session", 1}}},
    {"log-5.14.0-stalls-excerpt.txt",
     "log",
     {{"jobs", 1}, {"stalls", 5}},
     {{"/jobs/0/write_bytes", 1890780},
      {"/jobs/0/seconds", nullptr},
      {"/stalls/0/cause", "memtable-limit-stops"},
      {"/stalls/1/rate_bytes_per_sec", 39886},
      {"/stalls/4/amount", 14410584}}},
    {"log-6.5.2-doubled-dumps.txt",
     "log",
     {{"compaction_stats", 16}, {"db_stats", 8}, {"warnings", 1}},
     {{"/warnings/0/line", 663},
      {"/git_sha", "7a06b073514a1a289ebc478e102cb9346112712e"},
      {"/compaction_stats/15/sum/size_bytes", Bytes(6.99, 1024)},
      {"/compaction_stats/15/session", 1}}},
    {"log-8.1.1-two-cf-compactions.txt",
     "log",
     {{"compaction_stats", 2}, {"jobs", 2}, {"block_caches", 2}},
     {{"/jobs/0/write_bytes", 206624},
      {"/jobs/1/column_family", "leaf_indices"},
      {"/jobs/1/input_files", 4},
      {"/compaction_stats/0/sum/size_bytes", Bytes(546.13, 1024)},
      {"/compaction_stats/1/stalls", 0}}},
    {"log-8.10.0-open.txt",
     "log",
     {{"compaction_stats", 1}, {"jobs", 0}},
     {{"/rocksdb_version", "8.10.0"},
      {"/compaction_stats/0/sum/size_bytes", 2048},
      {"/block_caches/0/capacity_bytes", 32 * kMiB},
      {"/db_stats/0/stall_causes/write-buffer-manager-limit-stops", 0}}},
    {"log-speedb-6.22.1-rolled.txt",
     "log",
     {{"compaction_stats", 1}, {"histograms", 5}, {"statistics", 1}},
     {{"/rocksdb_version", "6.22.1"},
      {"/compaction_stats/0/levels/3/size_bytes", Bytes(24.96, kGiB)},
      {"/db_stats/0/cumulative/stall_seconds", 43856.123},
      {"/histograms/4/latency_ns/p99", 1889420}}},
};

TEST(Samples, AgreeWithTheirText) {
  const fs::path folder = SourceDir() / "../shared/samples";
  if (!fs::exists(folder)) GTEST_SKIP() << "no " << folder;
  for (Sample sample : kSamples) {
    SCOPED_TRACE(sample.file);
    const Json document = ParseDocument(folder / sample.file);
    EXPECT_EQ(document["kind"], sample.kind);
    sample.counts.emplace("warnings", 0);
    for (const auto& [list, count] : sample.counts) EXPECT_EQ(document[list].size(), count) << list;
    for (const auto& [pointer, figure] : sample.figures) {
      EXPECT_EQ(document.at(Json::json_pointer(pointer)), figure) << pointer;
    }
  }
}

}  // namespace
}  // namespace rocksbench::test
