#include "parse_support.h"

namespace rocksbench::test {
namespace {

TEST(BenchOutput, ReadsResultsHistogramsAndIntervals) {
  const ParsedDocument output = ParseText(Fixture("db_bench.txt"));
  EXPECT_EQ(output.kind, "db_bench");
  EXPECT_EQ(output.rocksdb_version, "7.8.3");
  EXPECT_THAT(Warnings(output), IsEmpty());
  ASSERT_EQ(output.results.size(), 2);
  EXPECT_EQ(output.results[0].latency_ns.p999, 216670);
  const Result& read = output.results[1];
  EXPECT_EQ(read.benchmark, "readrandom");
  EXPECT_EQ(read.ops_per_sec, 509035);
  EXPECT_EQ(read.thread_ns_per_op, 1950);
  EXPECT_EQ(read.ops, 2000);
  EXPECT_EQ(read.found, 1259);
  EXPECT_EQ(read.latency_ns.p50, 1330);
  EXPECT_EQ(read.latency_ns.max, 3847000);
  EXPECT_DOUBLE_EQ(read.counters.at("bytes_per_sec"), 35.4 * kMiB);
  EXPECT_EQ(read.warnings.at(0).id, "assertions-enabled");
  EXPECT_EQ(output.intervals.at(0).ops, 3000);
  EXPECT_EQ(output.intervals.at(0).ops_per_sec, 2717.7);
  EXPECT_EQ(output.compaction_stats.at(1).sum.value().jobs, 9);
}

TEST(BenchOutput, ReadsTheDriversOwnLines) {
  const Result result =
      ParseText(
          "readwhilewriting : 2.0 micros/op 500000 ops/sec;\n"
          "Latency: mean 2.100 p50 1.875 p99 7.900 p99.9 21.400 max 310.022 micros\n"
          "Writer: 900 operations at 450 ops/sec (target 5000, NOT sustained); mean 9.000 p50 "
          "8.000 p99 "
          "30.500 p99.9 40.000 max 50.000 micros\n")
          .results.at(0);
  EXPECT_EQ(result.latency_ns.p50, 1875);
  const BackgroundStats writer = result.writer.value();
  EXPECT_EQ(writer.ops, 900);
  EXPECT_EQ(writer.target_ops_per_sec, 5000);
  EXPECT_FALSE(writer.sustained);
  EXPECT_EQ(writer.latency_ns.p99, 30500);
}

TEST(BenchOutput, ARepeatedBenchmarkEndsWithItsMeanAndMedian) {
  const ParsedDocument output = ParseText(
      "fillseq      :       2.000 micros/op 500000 ops/sec;   55.3 MB/s\n"
      "fillseq      :       4.000 micros/op 250000 ops/sec;\n"
      "fillseq [AVG 2 runs] : 375000 (± 245000) ops/sec;   41.5 (± 27.1) MB/sec\n"
      "fillseq      :       3.333 micros/op 300000 ops/sec;\n"
      "fillseq [AVG 3 runs] : 350000 (± 149000) ops/sec;   38.5 (± 16.5) MB/sec\n"
      "fillseq [AVG    3 runs] : 350000 (± 149000) ops/sec; 0.003 ms/op;   38.5 (± 16.5) MB/sec\n"
      "fillseq [MEDIAN 3 runs] : 300000 ops/sec;   33.0 MB/sec\n");
  ASSERT_EQ(output.results.size(), 5);
  EXPECT_EQ(output.results[1].ops_per_sec, 250000);
  EXPECT_EQ(output.results[1].seconds, std::nullopt);
  EXPECT_THAT(output.results[1].counters, IsEmpty());
  const Result &mean = output.results[3], &median = output.results[4];
  EXPECT_EQ(mean.benchmark, "fillseq [AVG]");
  EXPECT_EQ(mean.ops_per_sec, 350000);
  EXPECT_EQ(Json(mean.counters), Json::parse(R"(
      {"bytes_per_sec": 40370176, "ops_per_sec_half_width": 149000, "runs": 3})"));
  EXPECT_EQ(median.benchmark, "fillseq [MEDIAN]");
  EXPECT_EQ(median.ops_per_sec, 300000);
}

TEST(BenchOutput, MeansAreReadAloneAsTheyAreQuoted) {
  const ParsedDocument output = ParseText(
      "Before:\nreadrandom [AVG    5 runs] : 1000 ops/sec;    1.0 MB/sec\n"
      "After: readrandom [AVG 5 runs] : 1200 (+/- 30) ops/sec");
  EXPECT_EQ(output.kind, "db_bench");
  EXPECT_THAT(Warnings(output), IsEmpty());
  ASSERT_EQ(output.results.size(), 2);
  EXPECT_EQ(output.results[0].ops_per_sec, 1000);
  EXPECT_EQ(output.results[1].ops_per_sec, 1200);
  EXPECT_EQ(output.results[1].counters.at("ops_per_sec_half_width"), 30);
}

TEST(BenchOutput, AMixedBenchmarkHasNoSingleLatency) {
  const std::string histogram =
      "Microseconds per read:\nCount: 10 Average: 2.0  StdDev: 1.00\nMin: 1  Median: 2.0  Max: 9\n"
      "Percentiles: P50: 2.00 P75: 3.00 P99: 9.00 P99.9: 9.00 P99.99: 9.00\n";
  const ParsedDocument output = ParseText("mixgraph : 2.0 micros/op 500000 ops/sec;\n" + histogram +
                                          Replaced(histogram, "read", "write"));
  EXPECT_EQ(output.results.at(0).latency_ns.p50, std::nullopt);
  EXPECT_EQ(output.histograms.at(1).name, "write");
  EXPECT_EQ(output.histograms.at(1).benchmark, "mixgraph");
}

TEST(BenchOutput, StandardErrorMaySplitALineAnywhere) {
  const std::string line =
      "readrandom   :       8.000 micros/op 500000 ops/sec 60.000 seconds 30000000 operations;  "
      "200.3 MB/s (29000000 of 30000000 found)\n";
  const Json clean = Figures(ParseText(line))["results"];
  for (const std::string& noise :
       {"... finished 300 ops" + std::string(30, ' ') + '\r',
        std::string("2024/01/05-10:00:00  ... thread 0: (10,10) ops and (5.0,5.0) ops/second in "
                    "(2.000000,2.000000) seconds\n")}) {
    for (size_t at = 0; at < line.size(); ++at) {
      ASSERT_EQ(Figures(ParseText(std::string(line).insert(at, noise)))["results"], clean) << at;
    }
  }
}

TEST(BenchOutput, PastedTextReadsLikeTheClean) {
  const std::string clean = Fixture("db_bench.txt");
  const Json figures = Figures(ParseText(clean));
  EXPECT_EQ(Figures(ParseText(Replaced(clean, " ", "\u00A0"))), figures);
  EXPECT_EQ(Figures(ParseText(Replaced(clean, "ops/sec", "\x1B[01;31m\x1B[Kops/sec\x1B[m"))),
            figures);
}

}  // namespace
}  // namespace rocksbench::test
