#include <set>

#include "os/proc.h"
#include "run_fixture.h"

namespace rocksbench::test {
namespace {

using testing::ElementsAre;

struct Logged {
  std::string arm, verb, argument, pid, seed;
};

// Three arms on a fake driver: a and b are alike, and c is 10% slower and may have a fault.
class Fake : public RunTest {
 protected:
  void SetUp() override {
    fs::create_directories(dir_ / "home/releases/fake");
    WriteFile(dir_ / "home/releases/fake/release.json",
              Dump({{"schema", 1},
                    {"type", "release"},
                    {"driver", SourceDir() / "tests/run/fake_driver.sh"}}));
    WriteStudy("");
  }

  void WriteStudy(const std::string& fault) const {
    WriteFile(dir_ / "s.toml", R"(steps = ["readrandom"]
      regime = "settled"
      arm = [{name = "a", release = "fake", env = {ARM = "a"}},
             {name = "b", release = "fake", env = {ARM = "b"}},
             {name = "c", release = "fake", env = {ARM = "c", RATE = 90, FAULT = ")" +
                                   fault + "\"}}]");
  }

  std::vector<Logged> Log(const std::string& verb) const {
    std::vector<Logged> lines;
    for (const std::string& line : Split(ReadFile(dir_ / "log"), '\n')) {
      const Args words = Split(line, ' ');
      if (words.size() == 5 && words[0] != "load" && (verb.empty() || words[1] == verb)) {
        lines.push_back({words[0], words[1], words[2], words[3], words[4]});
      }
    }
    return lines;
  }

  // The first letter of each command.
  std::string Verbs() const {
    std::string verbs;
    for (const Logged& line : Log("")) {
      if (line.verb != "tree" && line.verb != "others" && line.verb != "cpus")
        verbs += line.verb[0];
    }
    return verbs;
  }

  // The arms that got a command, three to a string.
  Args Orders(const std::string& verb) const {
    Args orders;
    for (const Logged& line : Log(verb)) {
      if (orders.empty() || orders.back().size() == 3) orders.emplace_back();
      orders.back() += line.arm;
    }
    return orders;
  }
};

TEST_F(Fake, ArmsAreAllWarmBeforeTheyTakeShuffledTurns) {
  const Json report = Measure("s.toml --trials 6");
  EXPECT_THAT(Verbs(), testing::MatchesRegex("(s{3}[ow]{6}r{9}f{3}){6}"));
  std::set<std::string> distinct;
  for (std::string order : Orders("run")) {
    distinct.insert(order);
    std::ranges::sort(order);
    EXPECT_EQ(order, "abc");
  }
  EXPECT_GT(distinct.size(), 2);
  EXPECT_EQ(Log("run")[0].argument, "0.02");
  EXPECT_EQ(Stored().measurements[0].schedule, Schedule::kTurns);
  EXPECT_EQ(report["cells"][2]["verdict"], "slower");
  EXPECT_NEAR(report["cells"][2]["ratio"].get<double>(), 0.9, 0.01);
}

TEST_F(Fake, EachTrialHasFreshProcessesOneKeySequenceAndABalancedStartOrder) {
  Measure("s.toml --trials 6");
  const std::vector<Logged> opened = Log("start");
  std::set<std::string> pids, seeds;
  for (size_t i = 0; i < opened.size(); ++i) {
    pids.insert(opened[i].pid);
    seeds.insert(opened[i].seed);
    EXPECT_EQ(opened[i].seed, opened[i / 3 * 3].seed);
  }
  EXPECT_EQ(pids.size(), 18);
  EXPECT_EQ(seeds.size(), 6);
  std::string firsts;
  for (const std::string& order : Orders("start")) firsts += order[0];
  std::ranges::sort(firsts);
  EXPECT_EQ(firsts, "aabbcc");
  EXPECT_EQ(Stored().overheads.size(), 1);  // One load served them all.
}

TEST_F(Fake, DuringOneArmsTurnTheOthersAreFrozenAndItsReadersPinned) {
  WriteStudy("look");
  WriteFile(dir_ / "log.faulty", "");
  Measure("s.toml --trials 1");
  ASSERT_EQ(Log("others").size(), 3);
  for (const Logged& line : Log("others")) EXPECT_EQ(line.argument, "TT");
  for (const Logged& line : Log("cpus"))
    EXPECT_EQ(line.argument, std::to_string(AllowedCpus().back()));
}

TEST_F(Fake, DirtyPagesAreWrittenOutBetweenWarmingAndTiming) {
  const Ran ran =
      Execute(Args{"env", "LD_PRELOAD=" LOG_SYNCS, "ASAN_OPTIONS=verify_asan_link_order=0"} +
              RunCommand("s.toml --trials 2"));
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(Verbs(), testing::MatchesRegex("(s{3}[ow]{6}dr{9}f{3}){2}"));
}

TEST_F(Fake, AnotherBuildUnderTheSameNameIsNeitherPooledNorGivenTheKeptDatabase) {
  fs::copy_file(SourceDir() / "tests/run/fake_driver.sh", dir_ / "driver.sh");
  WriteFile(dir_ / "home/releases/fake/release.json",
            Dump({{"schema", 1}, {"type", "release"}, {"driver", dir_ / "driver.sh"}}));
  Measure("s.toml --trials 1 --keep-db");
  WriteFile(dir_ / "driver.sh", ReadFile(dir_ / "driver.sh") + "# Another build.\n");
  const Ran resumed = Try("s.toml --trials 2 --keep-db --resume");
  EXPECT_EQ(resumed.status, 2);
  EXPECT_THAT(resumed.err, HasSubstr("another build of release fake"));
  fs::rename(Out(), dir_ / "first");
  Measure("s.toml --trials 1 --keep-db");
  EXPECT_EQ(Stored().overheads.size(), 1);
  EXPECT_EQ(Execute(Rocksbench({"report", "first", Out()})).status, 2);
}

TEST_F(Fake, EachAttemptHasItsOwnIdAndItsTime) {
  Measure("s.toml --trials 2");
  std::set<std::pair<int64_t, std::string>> attempts;
  for (const Measurement& measurement : Stored().measurements) {
    attempts.emplace(measurement.trial, measurement.attempt);
    EXPECT_THAT(measurement.time, testing::MatchesRegex("[0-9-]{10}T[0-9:]{8}Z"));
  }
  ASSERT_EQ(attempts.size(), 2);
  EXPECT_NE(attempts.begin()->second, attempts.rbegin()->second);
}

// Its two arms have databases of their own.
class OwnTrees : public Fake {
 protected:
  void WriteSteps(const std::string& steps) const {
    WriteFile(dir_ / "s.toml", "regime = 'settled'\nsteps = [" + steps + R"(]
arm = [{name = "a", release = "fake", env = {ARM = "a"}},
       {name = "b", release = "fake", env = {ARM = "b"}, bloom_bits = 5}])");
  }

  // For each tree that `writers` processes made, how many measurements started from what its
  // first writer made.
  std::multiset<int> Uses(int writers) const {
    std::map<std::string, int> uses;
    for (const Logged& line : Log("tree")) {
      const Args ids = Split(line.argument, ',');
      if (std::ssize(ids) == writers) ++uses[ids[0]];
    }
    std::multiset<int> counts;
    for (const auto& [id, count] : uses) counts.insert(count);
    return counts;
  }

  int Loads() const {
    return std::ranges::count_if(Split(ReadFile(dir_ / "log"), '\n'), [](const std::string& line) {
      return line.starts_with("load start");
    });
  }
};

TEST_F(OwnTrees, AnOrderedLoadServesEveryTrial) {
  WriteSteps("'readrandom'");
  Measure("s.toml --trials 3");
  EXPECT_THAT(Uses(1), ElementsAre(3, 3));
}

TEST_F(OwnTrees, ARandomLoadServesOneTrialOfEachStep) {
  WriteSteps("{benchmark = 'fillrandom', measure = false}, 'readrandom', 'fwdrange'");
  Measure("s.toml --trials 3");
  EXPECT_THAT(Uses(1), ElementsAre(2, 2, 2, 2, 2, 2));
}

TEST_F(OwnTrees, MeasuredStepsLeaveNewOnesWithoutALoad) {
  WriteSteps("'fillrandom', 'overwrite', 'readrandom'");
  Measure("s.toml --trials 3");
  EXPECT_THAT(Uses(1), ElementsAre(1, 1, 1, 1, 1, 1));
  EXPECT_THAT(Uses(2), ElementsAre(1, 1, 1, 1, 1, 1));
  EXPECT_EQ(Loads(), 0);
}

TEST_F(OwnTrees, NoStepMeetsATreeTwiceInWhateverOrderTheTrialsCome) {
  WriteSteps("'fillrandom', 'overwrite', 'readrandom'");
  Measure("s.toml --precision 5%");
  for (const int writers : {1, 2})
    EXPECT_THAT(Uses(writers), testing::AllOf(testing::SizeIs(20), testing::Each(1)));
}

TEST_F(OwnTrees, ALoadDrawsOtherKeysThanAnyStepOrEarlierRunButTheSameForEachArm) {
  WriteSteps("{benchmark = 'fillrandom', measure = false}, 'readrandom'");
  for (int run = 0; run < 2; ++run) {
    fs::remove_all(Out());
    Measure("s.toml --trials 2");
  }
  std::multiset<std::string> seeds;
  for (const std::string& line : Split(ReadFile(dir_ / "log"), '\n')) {
    if (line.starts_with("load start")) seeds.insert(Split(line, ' ').back());
  }
  ASSERT_EQ(seeds.size(), 8);
  for (const std::string& seed : seeds) EXPECT_EQ(seeds.count(seed), 2);
  for (const Logged& step : Log("start")) EXPECT_FALSE(seeds.contains(step.seed));
}

TEST_F(OwnTrees, AKeptOneServesNoSecondTrialAndOutlastsARunThatKeepsNone) {
  WriteSteps("{benchmark = 'fillrandom', measure = false}, 'readrandom'");
  Measure("s.toml --trials 1 --keep-db");
  Measure("s.toml --trials 2 --keep-db --resume");
  Measure("s.toml --trials 3 --db-dir . --resume");
  EXPECT_THAT(Uses(1), ElementsAre(1, 1, 1, 1, 1, 1));
  fs::remove_all(Out());
  Measure("s.toml --trials 1 --keep-db");
  EXPECT_EQ(Loads(), 6);
}

TEST_F(Fake, TheWholeScheduleRunsOneArmAtATime) {
  Measure("s.toml --trials 2 --schedule whole");
  EXPECT_THAT(Verbs(), testing::MatchesRegex("(sowrf){6}"));
  EXPECT_EQ(Log("run")[0].argument, "0");
  EXPECT_EQ(Stored().measurements[0].schedule, Schedule::kWhole);
}

TEST_F(Fake, TrialsEndOnceTheIntervalsAreNarrow) {
  const Json cell = Measure("s.toml --precision 5%")["cells"][1];
  EXPECT_EQ(cell["trials"], 10);
}

TEST_F(Fake, OneTrialGivesNoVerdictAndFailOnNeedsOne) {
  EXPECT_THAT(Try("s.toml --trials 1 --fail-on slower").err, HasSubstr("could never be met"));
  EXPECT_EQ(Measure("s.toml --trials 1")["cells"][2]["verdict"], "unresolved");
  EXPECT_EQ(Try("s.toml --trials 5 --resume --fail-on slower").status, 3);
}

TEST_F(Fake, ShardsSplitTheTrialsAndMergeAgain) {
  for (const std::string shard : {"1", "2"}) {
    ASSERT_EQ(Execute(Rocksbench({"run", "s.toml", "--trials", "5", "--shard", shard + "/2",
                                  "--out", shard}))
                  .status,
              0);
  }
  std::set<int64_t> second;
  for (const Measurement& measurement : ReadResultFolder(dir_ / "2").measurements)
    second.insert(measurement.trial);
  EXPECT_THAT(second, ElementsAre(1, 3));
  const Ran merged = Execute(Rocksbench({"report", "1", "2", "2", "--format", "json"}));
  EXPECT_EQ(Json::parse(merged.out)["cells"][2]["trials"], 5);
  EXPECT_EQ(Try("s.toml --shard 3/2").status, 2);
}

TEST_F(Fake, AFaultyDriverLeavesTheOtherArmsUsableAndResumeCompletesIt) {
  const TextMap faults = {{"crash", "signal 11"},
                          {"hang", "hung"},
                          {"protocol", "protocol 99"},
                          {"babble", "out of turn"},
                          {"linger", "fake_driver.sh' was still running"}};
  for (const auto& [fault, message] : faults) {
    SCOPED_TRACE(fault);
    fs::remove_all(Out());
    WriteStudy(fault);
    WriteFile(dir_ / "log.faulty", "");
    const Ran failed =
        Try(fault == "hang" || fault == "linger" ? "s.toml --trials 3 --hang-timeout 1s"
                                                 : "s.toml --trials 3");
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.err, HasSubstr(message));
    EXPECT_EQ(Cells()[1]["pairs"], 3);
    EXPECT_EQ(Cells()[2]["trials"], 0);
    EXPECT_FALSE(HasStrayProcess());
    fs::remove(dir_ / "log.faulty");
    const Json report = Measure("s.toml --trials 3 --resume");
    for (const Json& cell : report["cells"]) EXPECT_EQ(cell["trials"], 3);
  }
}

TEST_F(Fake, ResumeRedoesATornTrialAndNoOther) {
  Measure("s.toml --trials 3");
  const std::string results = Out() + "/results.jsonl";
  const std::string whole = ReadFile(results);
  WriteFile(results, whole.substr(0, whole.size() - 40));
  fs::remove(dir_ / "log");
  const Json report = Measure("s.toml --trials 3 --resume");
  EXPECT_EQ(Log("open").size(), 3);
  for (const Json& cell : report["cells"]) EXPECT_EQ(cell["trials"], 3);
  EXPECT_THAT(Stored().warnings, testing::IsEmpty());
}

TEST_F(Fake, ResultsAreNeverOverwrittenOrPooledWithAnotherPlans) {
  Measure("s.toml --trials 1");
  const std::string before = ReadFile(Out() + "/results.jsonl");
  EXPECT_THAT(Try("s.toml --trials 1").err, HasSubstr("already holds results"));
  const Ran changed = Try("s.toml --trials 2 --set num=5 --resume");
  EXPECT_EQ(changed.status, 2);
  EXPECT_THAT(changed.err, HasSubstr("plan has changed"));
  EXPECT_THAT(changed.err, HasSubstr("s.toml --trials 1 --format json --resume"));
  EXPECT_EQ(ReadFile(Out() + "/results.jsonl"), before);
}

TEST_F(Fake, ResumeFindsItsOwnDefaultFolder) {
  ASSERT_EQ(Execute(Rocksbench({"run", "s.toml", "--trials", "1"})).status, 0);
  ASSERT_EQ(Execute(Rocksbench({"run", "s.toml", "--trials", "2", "--resume"})).status, 0);
  const std::vector<fs::path> folders(fs::directory_iterator(dir_ / "results"), {});
  ASSERT_EQ(folders.size(), 1);
  EXPECT_EQ(ReadResultFolder(folders[0]).measurements.size(), 6);
}

}  // namespace
}  // namespace rocksbench::test
