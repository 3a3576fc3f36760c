#include "../run/run_fixture.h"

namespace rocksbench::test {
namespace {

// Space on disk is judged, which no load on the machine can change.
class Explain : public RunTest {
 protected:
  void SetUp() override {
    AddRelease("old", Program("rocksbench-driver"));
    AddRelease("new", SourceDir() / "tests/explain/changed_driver.sh");
    WriteFile(dir_ / "s.toml", R"(steps = ["fillseq"]
      regime = "settled"
      defaults = "library"
      metric = "space"
      set = {num = 3000})");
  }

  void AddRelease(const std::string& name, const fs::path& driver) const {
    const fs::path folder = dir_.path() / "home/releases" / name;
    fs::create_directories(folder);
    WriteFile(folder / "release.json",
              Dump({{"schema", 1}, {"type", "release"}, {"driver", driver}}));
  }

  const std::string command_ = "s.toml --release old,new --explain";
};

TEST_F(Explain, PutsAGapDownToItsDefaultAndResumesWithoutSearchingAgain) {
  const Json report = Measure(command_ + " --trials 3");
  const Json& subject = report["explanation"]["cases"].at(0);
  EXPECT_EQ(subject["changes"].size(), 3);
  EXPECT_EQ(subject["unmatched"].size(), 0);
  const Json& shares = subject["shares"];
  ASSERT_EQ(shares.size(), 4);
  EXPECT_EQ(shares[1]["options"], Json{"compression"});
  EXPECT_GT(shares[1]["ratio_low"], 1.3);
  EXPECT_NEAR(shares[1]["ratio"], shares[0]["ratio"], 0.02);
  EXPECT_EQ(shares[2]["verdict"], "same");
  EXPECT_EQ(shares[3]["verdict"], "same");
  EXPECT_EQ(report["cells"].at(1)["pairs"], 3);  // None is from the search.

  const std::string searched = ReadFile(Out() + "/search/results.jsonl");
  const Json resumed = Measure(command_ + " --trials 4 --resume");
  EXPECT_EQ(resumed["explanation"]["cases"][0]["shares"][1]["trials"], 4);
  EXPECT_EQ(Stored().measurements.size(), 4 * 4);
  EXPECT_EQ(ReadFile(Out() + "/search/results.jsonl"), searched);

  std::string text = Execute(Rocksbench({"report", Out()})).out;
  std::ranges::replace(text, '\n', ' ');
  for (const char* part :
       {"(kSnappyCompression to kNoCompression) accounts for", "compression=kSnappyCompression",
        "The builds are alike", "the library's own defaults"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(ReadFile(Out() + "/report.html"), HasSubstr("Shares of the change"));
}

TEST_F(Explain, ASpentBudgetNamesNoOptionAndALargerOneGoesOn) {
  const Json cut = Measure(command_ + " --budget 0.001s")["explanation"]["cases"][0];
  EXPECT_THAT(cut["search"]["stopped"], HasSubstr("budget"));
  EXPECT_EQ(cut["shares"].at(1)["part"], "other options");
  const Json resumed = Measure(command_ + " --trials 2 --resume")["explanation"]["cases"][0];
  EXPECT_TRUE(resumed["search"]["stopped"].is_null());
  EXPECT_EQ(resumed["shares"].at(1)["options"], Json{"compression"});
  EXPECT_EQ(resumed["shares"].at(1)["trials"], 2);
}

TEST_F(Explain, RefusesWhatIsNotTwoReleasesAndPlansWithoutRunning) {
  for (const auto& [words, message] :
       TextMap{{"s.toml --explain --release old", "has 1 arm"},
               {"s.toml --explain --vary bloom_bits=0,10", "on one release"},
               {command_ + " --vary bloom_bits=0,10", "has 4 arms"},
               {command_ + " --shard 1/2", "excludes"}}) {
    const Ran ran = Try(words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
  EXPECT_THAT(Try(command_ + " --dry-run --budget 3m").out, HasSubstr("--explain has"));
  EXPECT_FALSE(fs::exists(Out()));
}

}  // namespace
}  // namespace rocksbench::test
