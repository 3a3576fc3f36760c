#include "../analysis/runs.h"
#include "base/text.h"
#include "os/machine.h"
#include "report/report.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

constexpr std::string_view kHeader =
    "ops_sec\tmb_sec\tlsm_sz\tblob_sz\tc_wgb\tw_amp\tc_mbps\tc_wsecs\tc_csecs\tb_rgb\tb_wgb\t"
    "usec_op\tp50\tp99\tp99.9\tp99.99\tpmax\tuptime\tstall%\tNstall\tu_cpu\ts_cpu\trss\ttest\t"
    "date\tversion\tjob_id\tgithash";

// Two trials on a release whose rows benchmark.sh gets wrong, and an arm that failed.
std::string ExampleSummary() {
  static constexpr int64_t kGb = 1 << 30;
  RunData run = PlanOf({"new", "broken"});
  run.manifest.started = "2024-01-05T10:00:00";
  AddTrials(run, "overwrite", "new", {1000, 3000}, [](Measurement&, Result& result) {
    result.seconds = 8;
    result.bytes = kGb;
    result.thread_ns_per_op = 2500;
    result.latency_ns = {
        .p50 = 1000, .p99 = 2000, .p999 = 3000, .p9999 = 4000, .max = *result.ops_per_sec * 10};
    result.process = {.user_seconds = 12, .system_seconds = 0.05, .peak_rss_bytes = kGb / 2};
    result.lsm = {.w_amp = 4,
                  .seconds = 16,
                  .stall_seconds = 4,
                  .stalls = 7,
                  .size_bytes = 3 * kGb,
                  .blob_size_bytes = 0,
                  .blob_read_bytes = 0,
                  .blob_write_bytes = 0,
                  .levels = {{.write_bytes = kGb, .seconds = 2, .cpu_seconds = 1},
                             {.write_bytes = 3 * kGb, .seconds = 9, .cpu_seconds = 5}}};
  });
  Context& context = AddContext(run, "overwrite", "new");
  context.release = "11.8.1";
  context.build.git_sha = "0123456789abcdef";
  run.details.back().flags = {{"threads", "24"}};
  run.measurements.push_back({.step = "overwrite", .arm = "broken", .error = "it crashed"});
  return Render(run, "tsv", {.table = "summary"}).output;
}

TEST(Summary, HasTheColumnsAndUnitsOfBenchmarkSh) {
  EXPECT_EQ(ExampleSummary(),
            std::string(kHeader) +
                "\n2000\t128\t3GB\t0GB\t4\t4\t256\t11\t6\t0\t0\t2.500\t1\t2\t3\t4\t30\t16\t25\t7\t"
                "0.01200\t0.00005000\t0.5000\toverwrite.t24.s0\t2024-01-05T10:00:00\t11.8.1\t"
                "rocksbench:new\t0123456789\nfailed" +
                std::string(23, '\t') +
                "overwrite.t24.s0\t2024-01-05T10:00:00\tNA\trocksbench:broken\tNA\n");
}

TEST(Summary, IsReadBackWithoutTheScriptsCaveats) {
  const TempDir dir;
  WriteFile(dir / "summary.tsv", ExampleSummary());
  const Json parsed =
      Json::parse(Execute({Program("rocksbench"), "parse", dir / "summary.tsv"}).out);
  EXPECT_THAT(parsed["warnings"], testing::IsEmpty());
  const Result result = parsed["results"][0];
  EXPECT_THAT(result.warnings, testing::IsEmpty());
  EXPECT_EQ(result.lsm.value().size_bytes, int64_t{3} << 30);
  EXPECT_EQ(result.counters.at("compaction_seconds"), 11);
  EXPECT_EQ(result.details.at("source"), "new");
  EXPECT_EQ(parsed["results"][1]["valid"], false);
}

class X3Script : public testing::Test {
 protected:
  // As installed, so that it finds this build whatever the build folder's name.
  X3Script() {
    fs::create_directories(script_.parent_path());
    fs::copy_file(SourceDir() / "scripts/x3.sh", script_);
    fs::create_directory_symlink(Program("rocksbench").parent_path(), prefix_ / "bin");
  }

  Ran Run(const std::string& words, const Args& variables = {}) const {
    return Execute(Args{"env", "-C", dir_.path(), "ROCKSBENCH_HOME=" + dir_ / "home"} + variables +
                   Args{script_} + Split(words, ' '));
  }

  TempDir dir_, prefix_;
  fs::path script_ = prefix_ / "share/rocksbench/scripts/x3.sh";
};

TEST_F(X3Script, LeavesAFullSummary) {
  const Ran ran = Run("2 no 1 c2r4bc1 50000 1 byrx --set seconds=0.05", {"DB_DIR=" + dir_ / "d b"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  Args tests;
  for (const std::string& line : Split(ReadFile(dir_ / "res.byrx/summary.tsv"), '\n')) {
    if (line.empty() || line == kHeader) continue;
    const Args cells = Split(line, '\t');
    ASSERT_EQ(cells.size(), 28);
    const std::string& test = tests.emplace_back(cells[23]);
    // Uncompressed and in order, each byte is written once.
    if (tests.size() == 1) {
      EXPECT_NEAR(std::stod(cells[5]), 1, 0.1);
    }
    const bool writes = test.starts_with("fill") || test.contains("writ");
    for (size_t i = 0; i < 23; ++i) {
      const bool lacks_w_amp = i == 5 && !writes;
      EXPECT_THAT(cells[i], testing::MatchesRegex(lacks_w_amp ? "NA" : "[0-9.]+(GB)?")) << line;
    }
  }
  EXPECT_EQ(tests,
            (Args{"fillseq.wal_disabled.v400", "readrandom.t2", "fwdrange.t2", "multireadrandom.t2",
                  "overwritesome.t2.s0", "revrangewhilewriting.t2", "fwdrangewhilewriting.t2",
                  "readwhilewriting.t2", "overwriteandwait.t2.s0"}));
  EXPECT_TRUE(fs::exists(dir_ / "d b"));
}

TEST_F(X3Script, PlansARunTooLargeForThisMachine) {
  const Ran ran =
      Run("24 no 3600 c40r256bc180 40000000 4000000000 byrx iodir_nlz", {"DRY_RUN=1", "TRIALS=3"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  for (const char* text : {"num=40000000\n", "num=4000000000\n", "threads=24", "duration=3600",
                           "for 3 trials", "\nDisk", "\nMemory"})
    EXPECT_THAT(ran.out, HasSubstr(text));
  EXPECT_TRUE(fs::is_empty(dir_.path()));
}

TEST_F(X3Script, TakesTheBestCacheWhenAsked) {
  const Ran ran = Run("1 no 1 auto 1000 1000 byrx", {"DRY_RUN=1", "USE_BEST_CACHE=true"});
  EXPECT_THAT(ran.out, HasSubstr("cache_type=newest")) << ran.err;
  EXPECT_EQ(Run("1 no 1 auto 1000 1000 byrx", {"USE_BEST_CACHE=yes"}).status, 2);

  const Ran driven = Execute({Program("rocksbench-driver"), "--benchmarks=fillseq", "--num=1",
                              "--cache_type=newest", "--db=" + dir_ / "db"});
  const bool has_clock = strverscmp(ROCKSDB_VERSION, "7.7") >= 0;
  const bool has_automatic = strverscmp(ROCKSDB_VERSION, "8.7") >= 0;
  EXPECT_THAT(driven.out, HasSubstr(has_automatic ? "auto_hyper"
                                    : has_clock   ? "fixed_hyper"
                                                  : "lru_cache"));
}

TEST_F(X3Script, RefusesMistakesBeforeAnythingRuns) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"1 yes 1 auto 1000 1000 byrx", "6.29"},      {"1 no 1 auto 1000 1000", "usage:"},
      {"1 no 0 auto 1000 1000 byrx", "seconds"},    {"1 no 1 big 1000 1000 byrx", "c40r256"},
      {"1 no 1 auto 1000 1000 byrx iodr", "iodir"}, {"0 no 1 auto 1000 1000 byrx", "threads"}};
  for (const auto& [words, message] : mistakes) {
    const Ran ran = Run(words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
  EXPECT_THAT(Run("1 no 1 auto 1000 1000 byrx", {"RELEASES=1.2.3"}).err,
              HasSubstr("releases add 1.2.3"));
  EXPECT_TRUE(fs::is_empty(dir_.path()));
}

}  // namespace
}  // namespace rocksbench::test
