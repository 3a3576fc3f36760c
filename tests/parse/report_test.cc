#include "parse_support.h"

namespace rocksbench::test {
namespace {

TEST(Summary, ConvertsEachColumn) {
  const ParsedDocument summary = ParseText(Fixture("summary.tsv"));
  EXPECT_EQ(summary.kind, "report");
  EXPECT_THAT(Warnings(summary), IsEmpty());
  ASSERT_EQ(summary.results.size(), 4);
  const Result& load = summary.results[0];
  EXPECT_EQ(load.ops_per_sec, 912345);
  EXPECT_EQ(load.latency_ns.p50, 600);
  EXPECT_EQ(load.lsm.value().size_bytes, 16 * kGiB);
  EXPECT_EQ(load.lsm.value().w_amp, 2.1);
  EXPECT_EQ(load.lsm.value().stalls, 31);
  EXPECT_EQ(load.counters.at("stall_fraction"), 0.125);
  EXPECT_EQ(load.counters.at("user_seconds"), 100);
  EXPECT_EQ(load.details.at("date"), "2024-01-05T10:00:00");
  EXPECT_EQ(load.warnings.at(0).id, "w-amp-overstated");
  const Result& read = summary.results[3];
  EXPECT_EQ(read.benchmark, "readrandom.t16");
  EXPECT_EQ(read.threads, 16);
  EXPECT_EQ(read.lsm.value().w_amp, std::nullopt);
  EXPECT_EQ(read.lsm.value().stalls, std::nullopt);
  EXPECT_EQ(read.details.at("version"), "8.9.1");
  EXPECT_EQ(read.details.at("source"), "out/8.9.1/report.tsv");
}

TEST(Summary, SavedByASpreadsheetReadsLikeTheClean) {
  const std::string clean = Fixture("summary.tsv");
  const std::string quoted =
      '"' + Replaced(Replaced(clean, "\t", "\",\""), "\n", "\"\r\n\"") + "\"\r\n";
  std::string commas = Replaced(clean, "\t", ";");
  for (const std::string figure : {"365.4", "563.2", "17.3", "12.5", "11.4", "10.9"}) {
    commas = Replaced(commas, figure, Replaced(figure, ".", ","));
  }
  for (const std::string& saved :
       {Replaced(clean, "\t", ","), quoted, commas, Replaced(quoted, "1406000", "1,406,000"),
        Replaced(commas, "912345", "912.345"), Replaced(clean, "\n", "\t\t\n"),
        Replaced(clean, "ops_sec", "Ops Sec"), clean.substr(0, clean.size() - 2)}) {
    EXPECT_EQ(Figures(ParseText(saved)), Figures(ParseText(clean))) << saved;
  }
}

TEST(Report, KeepsUnknownColumnsAndSetsShiftedOnesAside) {
  const ParsedDocument report = ParseText(
      "# ops_sec - operations per second\ntest\tversion\tc_wsecs\tops_sec\tiops\tnote\n"
      "a\t10.2.1\t61\t100\t7\twarm\nb\t10.4.2\t61\t100\t7\tcold\n");
  EXPECT_EQ(report.results.at(0).counters.at("compaction_seconds"), 61);
  EXPECT_EQ(report.results.at(0).counters.at("iops"), 7);
  EXPECT_EQ(report.results.at(0).details.at("note"), "warm");
  EXPECT_FALSE(report.results.at(1).counters.contains("compaction_seconds"));
  EXPECT_EQ(report.results.at(1).warnings.at(0).id, "columns-shifted");
}

TEST(Report, ReadsTheOldestLayout) {
  const Result result = ParseText(
                            "ops/sec\tmb/sec\tW-Amp\tusec/op\tStall-time\tTest\n"
                            "5000\t2.0\t3.5\t200.0\t00:01:2.500\toverwrite.t8.s0\n")
                            .results.at(0);
  EXPECT_EQ(result.ops_per_sec, 5000);
  EXPECT_EQ(result.threads, 8);
  EXPECT_EQ(result.lsm.value().w_amp, 3.5);
  EXPECT_EQ(result.lsm.value().stall_seconds, 62.5);
}

TEST(Report, NoRowIsLostInSilence) {
  const std::string clean = Fixture("summary.tsv");
  const ParsedDocument error_cell = ParseText(Replaced(clean, "912345", "#VALUE!"));
  EXPECT_THAT(Warnings(error_cell), ElementsAre("cell-unreadable:5"));
  EXPECT_FALSE(error_cell.results.at(0).valid);
  EXPECT_THAT(Warnings(ParseText(clean.substr(clean.find("912345")))),
              ElementsAre("row-dropped:4"));

  const ParsedDocument short_row =
      ParseText(Replaced(clean, "912345\t365.4\t16GB\t0GB\t17.3\t", ""));
  EXPECT_THAT(Warnings(short_row), ElementsAre("row-dropped:5"));
  EXPECT_FALSE(short_row.results.at(0).details.contains("source"));
}

TEST(ReportFile, DividesByTheIntervalsLength) {
  const std::string csv = Fixture("report_file.csv");
  const ParsedDocument report = ParseText(csv);
  ASSERT_EQ(report.intervals.size(), 4);
  EXPECT_EQ(report.intervals[1].ops, 1987500);
  EXPECT_EQ(report.intervals[1].ops_per_sec, 397500);

  const ParsedDocument gap = ParseText(Replaced(csv, "\n5,", "\n#N/A,"));
  EXPECT_THAT(Warnings(gap), ElementsAre("row-dropped:2"));
  EXPECT_EQ(gap.intervals.at(0).ops_per_sec, std::nullopt);
}

}  // namespace
}  // namespace rocksbench::test
