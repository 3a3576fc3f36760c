#include <cmath>

#include "study/study_file.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;

std::string Stored(const std::string& name) { return SourceDir() / "tests/stored/format-1" / name; }

// `actual` may have gained fields, but no items.
void ExpectFigures(const Json& actual, const Json& stored, const std::string& path) {
  if (stored.is_object()) {
    for (const auto& [name, value] : stored.items()) {
      ASSERT_TRUE(actual.contains(name)) << path << " lacks " << name;
      ExpectFigures(actual[name], value, fmt::format("{}.{}", path, name));
    }
  } else if (stored.is_array()) {
    ASSERT_EQ(actual.size(), stored.size()) << path;
    for (size_t i = 0; i < stored.size(); ++i)
      ExpectFigures(actual[i], stored[i], fmt::format("{}[{}]", path, i));
  } else if (stored.is_number() && actual.is_number()) {
    const double expected = stored;
    EXPECT_NEAR(actual.get<double>(), expected, 1e-9 * std::abs(expected)) << path;
  } else {
    EXPECT_EQ(actual, stored) << path;
  }
}

void ExpectReport(const Args& folders, const std::string& figures) {
  const Ran ran = Execute(Args{Program("rocksbench"), "report", "--format", "json"} + folders);
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, Not(ContainsRegex("(broken|torn)-line")));
  ExpectFigures(Json::parse(ran.out), Json::parse(ReadFile(Stored("figures/" + figures))), "");
}

TEST(Format1, AFinishedRunKeepsItsFigures) { ExpectReport({Stored("finished")}, "finished.json"); }

TEST(Format1, AnInterruptedRunKeepsItsFigures) {
  ExpectReport({Stored("interrupted")}, "interrupted.json");
}

TEST(Format1, ShardsKeepTheirPooledFigures) {
  ExpectReport({Stored("shard-1"), Stored("shard-2")}, "shards.json");
}

TEST(Format1, AFlameGraphReachesThePage) {
  const Ran ran =
      Execute({Program("rocksbench"), "report", Stored("finished"), "--format", "html"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr(R"(<svg class="frame")"));
}

TEST(Format1, EveryKeyOfAStudyKeepsItsMeaning) {
  const Study study = LoadStudy(Stored("every-key.toml"));
  EXPECT_EQ(fmt::format("{}", study.metric), "p50");
  EXPECT_DOUBLE_EQ(study.threshold, 0.03);
  EXPECT_EQ(study.effort.trials, 3);
  EXPECT_DOUBLE_EQ(study.effort.precision, 0.02);
  EXPECT_EQ(study.effort.budget_seconds, 600);
  EXPECT_THAT(study.tables, ElementsAre("compaction"));
  EXPECT_THAT(study.releases, ElementsAre("all"));
  ASSERT_EQ(study.steps.size(), 3U);
  EXPECT_FALSE(study.steps[0].measured);
  ASSERT_EQ(study.arms.size(), 2U);
  EXPECT_TRUE(study.arms[1].optional);
  EXPECT_EQ(study.arms[1].env, (TextMap{{"MALLOC_ARENA_MAX", "2"}}));
  EXPECT_THAT(study.arms[1].wrapper, ElementsAre("nice"));

  const TempDir home;
  const Ran ran = Execute({"env", "ROCKSBENCH_HOME=" + home.path().string(), Program("rocksbench"),
                           "run", Stored("every-key.toml"), "--dry-run"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  for (const char* text :
       {"Does a filter help?", "plain block_size=4KiB", "filter block_size=8192", "num=2000",
        "cache_size=8MiB", "compression_type=lz4", "readrandom cached key_size=16",
        "update cached key_size=24", "writes=2000"}) {
    EXPECT_THAT(ran.out, HasSubstr(text));
  }
}

TEST(Format1, AReleaseListKeepsItsEntries) {
  const TempDir home;
  fs::copy(Stored("home"), home.path(), fs::copy_options::recursive);
  for (const auto& entry : fs::directory_iterator(home / "releases")) {
    fs::create_directory(entry.path() / "bin");
    fs::create_symlink(Program("rocksbench-driver"), entry.path() / "bin/rocksbench-driver");
  }
  const Ran ran = Execute(
      {"env", "ROCKSBENCH_HOME=" + home.path().string(), Program("rocksbench"), "releases"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, ContainsRegex("\n8.5.3 [^\n]* conda-forge rocksdb=8.5.3="));
  EXPECT_THAT(ran.out, ContainsRegex("\npatched [^\n]* /opt/rocksdb/build/librocksdb.a"));
}

}  // namespace
}  // namespace rocksbench::test
