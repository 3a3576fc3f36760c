#include "../analysis/runs.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using testing::IsEmpty;

class HistoryCommand : public testing::Test {
 protected:
  // Adds nights on a machine whose speed swings by a third. Their names do not sort by time.
  void AddNights(int count, double ratio, const std::string& baseline_build = "pinned") {
    for (const int end = nights_ + count; nights_ < end; ++nights_) {
      const double base = 1000 + 150 * (nights_ % 3);
      const double rate = base * ratio * (1 + 0.001 * (nights_ % 4));
      RunData run = PairOf({base, base, base}, {rate * 0.998, rate, rate * 1.002});
      run.manifest.started = fmt::format("2024-01-{:02}T03:00:00", nights_ + 1);
      run.manifest.label = fmt::format("=<b>{}", nights_ + 1);
      run.manifest.arms[0].build = baseline_build;
      std::string lines;
      for (const Measurement& measurement : run.measurements) lines += Dump(measurement) + '\n';
      const fs::path folder = dir_ / fmt::format("nights/{}", nights_ + 1);
      WriteFile(folder / kManifestFile, Dump(run.manifest));
      WriteFile(folder / kResultsFile, lines);
    }
  }

  Ran Run(const Args& arguments) const {
    return Execute(Args{"env", "-C", dir_.path(), Program("rocksbench"), "history"} + arguments);
  }
  Json AsJson(const Args& paths = {"nights"}) const {
    return Json::parse(Run(paths + Args{"--format", "json"}).out);
  }
  int Gate() const { return Run({"nights", "--fail-on", "slower"}).status; }

  TempDir dir_;
  int nights_ = 0;
};

TEST_F(HistoryCommand, NamesTheFirstRunAfterAChange) {
  AddNights(8, 1.1);
  AddNights(4, 1.1 * 0.97);
  const Json changes = AsJson()["changes"];
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0]["step"], "readrandom");
  EXPECT_EQ(changes[0]["arm"], "b");
  EXPECT_EQ(changes[0]["run"], "nights/9");
  EXPECT_NEAR(changes[0]["ratio"].get<double>(), 0.97, 1e-6);
  EXPECT_LT(changes[0]["ratio_low"], 0.97);
  EXPECT_LT(changes[0]["ratio_high"], 0.98);
  EXPECT_THAT(Run({"nights"}).out,
              HasSubstr("b in readrandom became slower with nights/9 (=<b>9): -3.0%"));

  const std::string page = Run({"nights", "--format", "html"}).out;
  EXPECT_THAT(page, HasSubstr("data-chart"));
  EXPECT_THAT(page, Not(HasSubstr("=<b>9")));
  EXPECT_THAT(Run({"nights", "--format", "csv"}).out,
              testing::StartsWith("time,run,label,baseline,baseline_changed,b in readrandom\n"
                                  "2024-01-01T03:00:00,nights/1,'=<b>1,a,false,1.09999"));
}

TEST_F(HistoryCommand, FailsFromTheFirstSlowNightUntilItIsMended) {
  AddNights(2, 1);
  EXPECT_EQ(Gate(), 1);
  AddNights(8, 1);
  EXPECT_EQ(Gate(), 0);
  AddNights(1, 0.95);
  EXPECT_EQ(Gate(), 3);
  AddNights(4, 0.95);
  EXPECT_EQ(Gate(), 3);
  AddNights(4, 1);
  EXPECT_EQ(Gate(), 0);
  AddNights(4, 0.99);  // Within the threshold.
  EXPECT_EQ(Gate(), 0);
}

TEST_F(HistoryCommand, ANewBaselineIsNoChangeOfTheArm) {
  AddNights(6, 1);
  AddNights(6, 0.9, "rebuilt");
  const Json history = AsJson();
  EXPECT_THAT(history["changes"], IsEmpty());
  EXPECT_EQ(history["runs"][6]["baseline_changed"], true);
  EXPECT_EQ(Gate(), 0);
  EXPECT_THAT(Run({"nights"}).out, HasSubstr("The baseline itself changed with nights/7"));
}

TEST_F(HistoryCommand, CountsShardsAsOneRunAndNoFolderTwice) {
  const fs::path stored = SourceDir() / "tests/stored/format-1";
  fs::create_directory(dir_ / "out");
  for (const std::string shard : {"shard-1", "shard-2"})
    fs::copy(stored / shard, dir_.path() / "out" / shard);
  const Json history = AsJson({"out", stored / "finished", "./out/"});
  ASSERT_EQ(history["runs"].size(), 2U);
  const Json pooled = Json::parse(ReadFile(stored / "figures/shards.json"))["cells"][1];
  EXPECT_NEAR(history["series"][0]["points"][1]["ratio"].get<double>(),
              pooled["ratio"].get<double>(), 1e-9);
  EXPECT_EQ(Run({"absent"}).status, 2);
}

}  // namespace
}  // namespace rocksbench::test
