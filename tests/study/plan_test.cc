#include <gtest/gtest.h>

#include "base/error.h"
#include "plan/estimates.h"
#include "plan/own_data.h"
#include "plan/planner.h"
#include "study/request.h"
#include "study/study_file.h"
#include "support/properties.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using testing::ElementsAre;

// The built driver, under two names.
class TwinCatalog : public Catalog {
 public:
  std::vector<std::string> Releases() override { return {"old", "new"}; }
  std::string BuildId(const std::string& release) override { return release; }
  const Description& Describe(const std::string& /*release*/) override {
    static const Description description =
        Json::parse(Execute({Program("rocksbench-driver"), "--describe"}).out);
    return description;
  }
  std::vector<Assessment> Assess(const std::string& release,
                                 const std::vector<Invocation>& invocations) override {
    const TempDir dir;
    std::string input;
    for (const Invocation& invocation : invocations) input += Dump(invocation) + '\n';
    WriteFile(dir / "in", input);
    const Ran ran =
        Execute({"sh", "-c", R"("$0" --check <"$1")", Program("rocksbench-driver"), dir / "in"});
    std::vector<Assessment> answers = Json(ParseJsonLines(ran.out));
    for (size_t i = 0; i < answers.size(); ++i) {
      if (release == "old" && invocations[i].flags.contains("mmap_write"))
        answers[i] = {.error = "too old", .unsupported = true};
    }
    return answers;
  }

  DataSize SizeOf(const std::string& /*release*/, const std::string& /*database*/) override {
    return {4000 << 10};
  }
};

const Machine kMachine{.cores = 8, .memory_bytes = int64_t{16} << 30};

Plan PlanOf(const Study& study, const PlanOptions& options = {kMachine}) {
  TwinCatalog catalog;
  return MakePlan(study, catalog, options);
}
Plan PlanOf(const std::string& toml) { return PlanOf(ParseStudy(toml, "s.toml")); }
Plan Requested(const StudyRequest& request) { return PlanOf(RequestedStudy(request)); }
Plan Settled(StudyRequest request) {
  request.regime = "settled";
  return Requested(request);
}

std::vector<std::string> ArmNames(const Plan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.manifest.arms.size());
  for (const Arm& arm : plan.manifest.arms) names.push_back(arm.name);
  return names;
}

const TextMap& FlagsOf(const Plan& plan, size_t step = 0, size_t arm = 0) {
  return plan.cases.at(step).tasks.at(arm).invocation.flags;
}

template <class Action>
std::string RefusalOf(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Plan, QuickComparesTwoCachesOnSevenStepsFromOneLoad) {
  const Plan plan = Settled({});
  EXPECT_THAT(ArmNames(plan),
              ElementsAre("cache_type=lru_cache", "cache_type=fixed_hyper_clock_cache"));
  EXPECT_EQ(plan.cases.size(), 7);
  ASSERT_EQ(plan.recipes.size(), 1);
  EXPECT_EQ(plan.cases[0].tasks[1].leaves, plan.recipes[0]);
  EXPECT_EQ(plan.cases[6].tasks[1].start, plan.recipes[0]);
  EXPECT_EQ(FlagsOf(plan, 1).at("warm_cache"), "1");
}

TEST(Plan, VariesMultiplyAndReplaceTheDefaultArms) {
  const Plan plan = Settled({.steps = {"readrandom"},
                             .releases = {"old,new"},
                             .vary = {"mmap_read=0,1"},
                             .across = {"threads=1,2"}});
  EXPECT_THAT(ArmNames(plan), ElementsAre("old mmap_read=0", "old mmap_read=1", "new mmap_read=0",
                                          "new mmap_read=1"));
  EXPECT_EQ(plan.cases[1].condition, "threads=2");
  EXPECT_EQ(plan.recipes.size(), 2);  // One for each release.
  EXPECT_THAT(ArmNames(Settled({.vary = {"threads=1,1"}})),
              ElementsAre("threads=1", "threads=1 #2"));
  EXPECT_THAT(ArmNames(Settled({.set = {"cache_type=lru_cache"}})), ElementsAre("old"));
}

TEST(Plan, AnAcrossAloneComparesNothingElseAndAFixedRateIsJudgedByLatency) {
  const Plan plan = Requested({.steps = {"readrandom"}, .across = {"rate=100k,200k"}});
  EXPECT_THAT(ArmNames(plan), ElementsAre("old"));
  EXPECT_EQ(plan.manifest.title, "");
  EXPECT_EQ(plan.manifest.metric, "p99");
  EXPECT_EQ(Requested({.set = {"rate=1k"}, .metric = "cpu"}).manifest.metric, "cpu");
  EXPECT_EQ(Requested({}).manifest.metric, "ops_per_sec");
}

TEST(Plan, WritersAndReadersWithoutAFillGetAgedTrees) {
  const auto aged = [](const std::string& steps) {
    std::string marks;
    for (const Case& subject : Requested({.steps = {steps}}).cases)
      marks +=
          subject.tasks[0].method == Method::kSteady && subject.tasks[0].start->aged() ? 'y' : 'n';
    return marks;
  };
  EXPECT_EQ(aged("readrandom,deleterandom,readrandom"), "ynn");
  EXPECT_EQ(aged("fillseq,readrandom,readwhilewriting,overwrite,readrandom"), "nnyyy");
  const Plan quick = Requested({});
  EXPECT_EQ(quick.recipes.size(), 3);  // The fill, and an ageing with debt and one without.
  EXPECT_FALSE(FlagsOf(quick, 6).contains("writes"));
  EXPECT_TRUE(FlagsOf(Settled({}), 6).contains("writes"));
}

TEST(Plan, ArmsShareAnAgeingUnlessTheyWouldAgeTheTreeDifferently) {
  const auto shared = [](const std::string& step, const std::string& vary) {
    const std::vector<Task> tasks = Requested({.steps = {step}, .vary = {vary}}).cases[0].tasks;
    return std::pair(tasks[0].start == tasks[1].start,
                     tasks[0].running_tree == tasks[1].running_tree);
  };
  EXPECT_EQ(shared("readrandom", "threads=1,2"), std::pair(true, true));
  EXPECT_EQ(shared("overwrite", "cache_size=1G,2G"), std::pair(true, true));
  EXPECT_EQ(shared("readwhilewriting", "max_background_jobs=2,4"), std::pair(true, false));
  EXPECT_EQ(shared("readwhilewriting", "benchmark_write_rate_limit=1M,2M"), std::pair(true, false));
  EXPECT_EQ(shared("overwrite", "max_background_jobs=2,4"), std::pair(false, false));
  EXPECT_EQ(shared("overwrite", "disable_wal=0,1"), std::pair(false, false));
  EXPECT_EQ(shared("readrandom", "key_distribution=uniform,zipfian"), std::pair(false, false));
}

TEST(Plan, AnArmIsKnownByWhatItRunsAndNotByItsName) {
  const std::vector<Arm> arms = Requested({.vary = {"num=1M,1000000,5"}}).manifest.arms;
  EXPECT_EQ(arms[0].id, arms[1].id);
  EXPECT_NE(arms[0].id, arms[2].id);
}

TEST(Plan, ArmsRunTheirOwnCopiesOfCodeUnlessTheyAllShareIt) {
  EXPECT_FALSE(FlagsOf(Requested({})).contains("private_code"));
  EXPECT_EQ(FlagsOf(Requested({.releases = {"old,new"}})).at("private_code"), "1");
  EXPECT_EQ(FlagsOf(PlanOf("steps = ['readrandom']\narm = [{name = 'a'}, {name = 'b', env = "
                           "{LD_PRELOAD = 'x'}}]"))
                .at("private_code"),
            "1");
}

TEST(Plan, LaterWins) {
  Study study = ParseStudy(R"(
    regime = "settled"
    steps = [{benchmark = "fwdrange", batch_size = 2, seek_nexts = 2, threads = 2, reads = 2}]
    set = {num = 1, batch_size = 1, seek_nexts = 1, threads = 1, reads = 1}
    condition = [{name = "c", threads = 4, reads = 4}]
    arm = [{name = "a", reads = 5}])",
                           "s");
  study.overrides = {{"seek_nexts", "3"}, {"threads", "3"}, {"reads", "3"}};
  const TextMap flags = FlagsOf(PlanOf(study));
  EXPECT_THAT((Args{flags.at("num"), flags.at("batch_size"), flags.at("seek_nexts"),
                    flags.at("threads"), flags.at("reads")}),
              ElementsAre("1", "2", "3", "4", "5"));
  EXPECT_FALSE(flags.contains("duration"));
}

TEST(Plan, TheChosenDefaultsReachEveryLoad) {
  const Plan plan = Settled({.steps = {"readrandom"}, .defaults = "library"});
  EXPECT_EQ(FlagsOf(plan).at("defaults"), "library");
  EXPECT_EQ(plan.recipes.at(0)->maker.invocation.flags.at("defaults"), "library");
  EXPECT_EQ(FlagsOf(Requested({.study = "releases"})).at("defaults"), "library");
  EXPECT_EQ(FlagsOf(Requested({.study = "releases", .defaults = "db_bench"})).at("defaults"),
            "db_bench");
  EXPECT_THAT(RefusalOf([] { PlanOf("defaults = 'libary'"); }), HasSubstr("'library'"));

  // 0 is db_bench's default, but need not be the library's.
  const auto load_of = [](const std::vector<std::string>& set) {
    return Settled({.steps = {"readrandom"}, .set = set, .defaults = "library"}).recipes.at(0)->id;
  };
  EXPECT_NE(load_of({}), load_of({"level_compaction_dynamic_level_bytes=0"}));

  const Plan own = PlanOf(RequestedStudy({.study = "releases", .steps = {"readrandom"}}),
                          {.machine = kMachine, .source = Source()});
  EXPECT_EQ(FlagsOf(own).at("defaults"), "library");
}

TEST(Plan, ArmsShareALoadUnlessTheyShapeTheFiles) {
  const auto loads = [](const std::string& vary) {
    return Settled({.steps = {"overwrite"}, .vary = {vary}}).recipes.size();
  };
  EXPECT_EQ(loads("mmap_read=0,1"), 1);
  EXPECT_EQ(loads("threads=1,2"), 1);
  EXPECT_EQ(loads("num=1M,1000000"), 1);
  EXPECT_EQ(loads("checksum_type=crc32c,xxh3"), 2);
  EXPECT_EQ(loads("compression_per_level=none:none:none:lz4,lz4"), 2);
}

TEST(Plan, TreesThatVaryAreRenewedUnlessAllArmsShareThem) {
  const auto renewed = [](const std::string& steps, const std::string& vary, const Args& set = {}) {
    return Settled({.steps = {steps}, .set = set, .vary = {vary}}).cases.back().Renewed().size();
  };
  EXPECT_EQ(renewed("fillseq,readrandom", "bloom_bits=0,10"), 0);
  EXPECT_EQ(renewed("fillseq,readrandom", "bloom_bits=0,10", {"threads=2"}), 2);
  EXPECT_EQ(renewed("readrandom", "bloom_bits=0,10", {"compaction_style=universal"}), 2);
  EXPECT_EQ(renewed("overwrite,readrandom", "mmap_read=0,1"), 0);
  EXPECT_EQ(renewed("overwrite,readrandom", "bloom_bits=0,10"), 2);  // Not the fills before them.
  EXPECT_EQ(renewed("fillrandom,overwrite,readrandom", "bloom_bits=0,10"), 4);
  EXPECT_EQ(renewed("fillrandom,overwrite,readrandom", "benchmark_write_rate_limit=1G,1G"), 0);
}

TEST(Plan, ALoadWritesEveryKeyWhateverTheStepsCount) {
  const Plan plan = Requested({.steps = {"overwrite"}, .set = {"writes=10", "rate=5"}});
  EXPECT_EQ(plan.recipes[0]->maker.invocation.benchmark, "fillseq");
  EXPECT_FALSE(plan.recipes[0]->maker.invocation.flags.contains("writes"));
  EXPECT_FALSE(plan.recipes[0]->maker.invocation.flags.contains("rate"));
  EXPECT_FALSE(FlagsOf(Requested({.steps = {"fillseq,readrandom"}, .set = {"writes=10"}}))
                   .contains("writes"));
  EXPECT_TRUE(FlagsOf(Requested({.steps = {"fillseq"}, .set = {"writes=10"}})).contains("writes"));
}

TEST(Plan, AStepStartsFromWhatTheLastWritingStepLeft) {
  const Plan plan = PlanOf(
      R"(regime = "settled"
steps = ["deleterandom", "flush", "readwhilewriting", "readrandom", "readrandom"])");
  EXPECT_THAT(plan.manifest.steps,
              ElementsAre("deleterandom", "readwhilewriting", "readrandom", "readrandom #2"));
  EXPECT_THAT(plan.notes, ElementsAre(HasSubstr("flush is left out")));
  EXPECT_EQ(plan.cases[3].tasks[0].start, plan.cases[0].tasks[0].leaves);
  EXPECT_EQ(plan.recipes[1]->maker.start, plan.recipes[0]);
}

TEST(Plan, AnUnmeasuredStepPreparesWhicheverStepsArePicked) {
  const Plan plan = Requested({.study = "lru", .steps = {"fwdrange"}});
  EXPECT_THAT(plan.manifest.steps, ElementsAre("fwdrange"));
  EXPECT_EQ(plan.cases[0].tasks[0].start->maker.invocation.benchmark, "overwrite");
  EXPECT_EQ(FlagsOf(plan).at("key_size"), "20");  // From its base.
}

TEST(Plan, StepsThatWaitOrDoNotFitRunWhole) {
  const auto reason = [](const std::string& step, const Args& set) {
    return Requested({.steps = {step}, .set = set}).cases[0].why_no_turns;
  };
  EXPECT_EQ(reason("readrandom", {"sync=1"}), "");
  EXPECT_THAT(reason("overwrite", {"sync=1"}), HasSubstr("storage"));
  EXPECT_THAT(reason("readrandom", {"use_direct_reads=1"}), HasSubstr("storage"));
  EXPECT_THAT(reason("readrandom", {"rate=100"}), HasSubstr("fixed rate"));
  EXPECT_THAT(reason("readrandom", {"num=20M"}), HasSubstr("memory"));
  EXPECT_EQ(PlanOf(RequestedStudy({}), {kMachine, true}).cases[1].schedule, Schedule::kWhole);
}

TEST(Plan, TurnsAreLongerWhereShortOnesWouldChangeTheWork) {
  const auto seconds = [](const Plan& plan) {
    return plan.cases[0].tasks[0].assessment.turn_seconds;
  };
  EXPECT_EQ(seconds(Requested({.steps = {"readrandom"}})), 0.02);
  EXPECT_EQ(seconds(Requested({.steps = {"readrandom"}, .set = {"threads=2"}})), 0.1);
  EXPECT_EQ(seconds(Requested({.steps = {"overwrite"}})), 0.5);
  EXPECT_EQ(seconds(Settled({.steps = {"overwrite"}})), 0.05);
}

TEST(Plan, ASteadyTrialIsExpectedToLastAsLongAsItsCycleTakes) {
  const auto writing_seconds = [](const std::string& step, const std::string& flag) {
    const Plan plan = Requested({.steps = {step}, .set = {flag}});
    return plan.cases[0].tasks[0].assessment.steady->trial_seconds - 1;
  };
  const double all = writing_seconds("mixed", "mix=put=1");
  EXPECT_NEAR(writing_seconds("mixed", "mix=get=90:put=10"), 10 * all, 1e-6);
  EXPECT_NEAR(writing_seconds("readrandomwriterandom", "readwritepercent=75"), 4 * all, 1e-6);
  EXPECT_GT(writing_seconds("overwrite", "compaction_style=universal"), 4 * all);
}

TEST(Plan, WhatCannotFitIsNamedButStillDescribed) {
  const Plan plan = Requested({.set = {"num=4000M"}});
  EXPECT_THAT(Shortage(plan, {int64_t{100} << 30}), HasSubstr("of disk"));
  EXPECT_THAT(DescribePlan(plan, {}), HasSubstr("TiB"));
  EXPECT_THAT(Shortage(Requested({.set = {"num=400M", "cache_size=100GiB"}}), {INT64_MAX}),
              HasSubstr("of memory"));
  EXPECT_EQ(Shortage(Requested({}), {int64_t{100} << 30}), "");
}

TEST(Plan, TheDiskMustHoldWhatIsNeitherKeptNorLinked) {
  const Plan loaded = Settled({.steps = {"readrandom"}});
  EXPECT_THAT(Shortage(loaded, {1000}), HasSubstr("of disk"));
  EXPECT_EQ(Shortage(loaded, {.free_bytes = 1000, .kept = {loaded.recipes[0]->id}}), "");
  // A kept load makes no room for the clones that rewrite it.
  EXPECT_THAT(Shortage(Settled({.steps = {"overwrite"}}),
                       {.free_bytes = 1000, .kept = {loaded.recipes[0]->id}}),
              HasSubstr("of disk"));

  const Plan own = PlanOf(RequestedStudy({.steps = {"readrandom"}, .regime = "settled"}),
                          {.machine = kMachine, .source = Source{.bytes = 5 << 20}});
  EXPECT_EQ(Shortage(own, {1000}), "");
  EXPECT_THAT(Shortage(own, {.free_bytes = 1000, .links_source = false}),
              HasSubstr("5.00 MiB of disk"));
}

TEST(Plan, ABuiltInStudyTakesItsSizesAndOptionsFromTheUsersDatabase) {
  const auto own = [](const StudyRequest& request) {
    return PlanOf(RequestedStudy(request), {.machine = kMachine, .source = Source()});
  };
  const Plan plan = own({.study = "cache", .set = {"threads=1", "bloom_bits=7"}});
  ASSERT_EQ(plan.cases[1].condition, "a quarter fits");
  EXPECT_EQ(FlagsOf(plan, 1).at("cache_size"), "1024000");
  EXPECT_EQ(FlagsOf(plan).at("bloom_bits"), "7");
  EXPECT_THAT(plan.notes, testing::Contains(HasSubstr("sets cache_index_and_filter_blocks")));
  for (const char* flag : {"block_size", "compression_type", "write_buffer_size", "value_size"})
    EXPECT_FALSE(FlagsOf(plan).contains(flag)) << flag;
  EXPECT_FALSE(FlagsOf(own({.study = "x3"})).contains("compaction_style"));
  EXPECT_EQ(FlagsOf(own({.study = "x3", .presets = {"style=universal"}})).at("compaction_style"),
            "universal");
  EXPECT_THAT(own({.study = "lru"}).notes,
              testing::Contains(HasSubstr("disable_auto_compactions")));
  for (const char* study :
       {"quick", "lru", "mmap", "checksum", "compression", "wal", "releases", "snapshot"})
    EXPECT_THAT(own({.study = study}).manifest.steps, Not(testing::Contains("fillseq"))) << study;
}

TEST(Plan, AnOptionsFileReplacesABasesOptionsButNotItsDataOrTheStudysOwn) {
  const Study study =
      ParseStudy("base = 'quick'\nset = {options_file = 'x', block_size = 512}", "s");
  Args notes;
  const TextMap flags = YieldToOwnData(study, TwinCatalog().Describe("old"), false, notes).set;
  EXPECT_THAT(flags,
              testing::ElementsAre(testing::Key("block_size"), testing::Key("cache_size"),
                                   testing::Key("key_size"), testing::Key("num"),
                                   testing::Key("options_file"), testing::Key("value_size")));
}

TEST(Plan, FormulasSeeTheMachineVariablesAndOtherFlags) {
  const Plan plan = PlanOf(R"toml(
    steps = ["readrandom"]
    let = {share = "25%"}
    set = {num = "2M", cache_size = "= min(memory, share * num * value_size)", duration = "= 1 / 4"}
    across = {threads = [1, 8, "= cores", "= 2 * cores"]})toml");
  EXPECT_EQ(FlagsOf(plan).at("cache_size"), "50000000");
  EXPECT_EQ(FlagsOf(plan).at("duration"), "0.25");
  ASSERT_EQ(plan.cases.size(), 3);
  EXPECT_EQ(plan.cases[2].condition, "threads=16");
}

TEST(Plan, AnOptionalArmIsLeftOutWhereAnotherWouldBeRefused) {
  const std::string study = R"(steps = ["readrandom"]
    releases = "all"
    arm = [{name = "plain"}, {name = "mmap", mmap_write = true, optional = )";
  EXPECT_THAT(ArmNames(PlanOf(study + "true}]")),
              ElementsAre("old plain", "new plain", "new mmap"));
  EXPECT_THAT(RefusalOf([&] { PlanOf(study + "false}]"); }), HasSubstr("too old"));
}

TEST(Plan, ItsIdChangesWithWhatIsMeasuredAlone) {
  const std::string id = Requested({}).manifest.plan_id;
  EXPECT_EQ(Requested({.numbers = {{"trials", "9"}}, .metric = "p99"}).manifest.plan_id, id);
  EXPECT_NE(Requested({.set = {"num=999"}}).manifest.plan_id, id);
  EXPECT_NE(Requested({.steps = {"fillseq"}}).manifest.plan_id, id);
}

TEST(Plan, BadStudiesAreRefusedWithTheCause) {
  const std::string reads = "steps = [\"readrandom\"]\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "nothing to measure"},
      {"steps = [\"readrandom\"", "s.toml: line 1"},
      {"stpes = []", "'steps'"},
      {"steps = \"readrandom\"", "square brackets"},
      {"steps = [{num = 1}]", "needs benchmark"},
      {"steps = [\"raedrandom\"]", "'readrandom'"},
      {std::string("s\0t\0", 4), "UTF-8"},
      {reads + "num = 5", "under [set]"},
      {reads + "trials = 0", "out of range"},
      {reads + "precision = 2", "below 100%"},
      {reads + "releases = [\"nwe\"]", "'new'"},
      {reads + "[set]\ncache_sise = 1", "'cache_size'"},
      {reads + "[set]\nthreads = [1, 2]", "line 3"},
      {reads + "[set]\ndb = \"/\"", "--db-dir"},
      {reads + "[set]\nnum = \"= nmu\"", "'num'"},
      {reads + "[set]\nnum = \"= num + 1\"", "depends on itself"},
      {reads + "[set]\nnum = \"= 1 / 0\"", "gives inf"},
      {reads + "[set]\nnum = \"= 1 +\"", "broken"},
      {reads + "[set]\ncache_size = 512", "512MiB"},
      {reads + "[let]\nnum = 1", "is a flag"},
      {reads + "[vary]\nchecksum_type = [\"crc32\"]", "'crc32c'"},
      {reads + "[vary]\nthreads = [1]\n[across]\nthreads = [2]", "twice"},
      {reads + "[vary]\nnum = [1,2,3,4,5,6,7,8,9]\nseed = [1,2,3,4,5,6,7,8]", "more than 64 arms"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT(RefusalOf([&] { PlanOf(bad.first); }), HasSubstr(bad.second)) << bad.first;
  EXPECT_THAT(RefusalOf([] { Requested({.set = {"num"}}); }), HasSubstr("flag=value"));
  EXPECT_THAT(RefusalOf([] { Requested({.vary = {"num=1,,2"}}); }), HasSubstr("empty item"));
  EXPECT_THAT(RefusalOf([] { Requested({.study = "qiuck"}); }), HasSubstr("'quick'"));
}

TEST(StudyFile, SavedOnWindowsReadsTheSame) {
  const std::string clean(BuiltInStudyText("quick"));
  std::string windows = "\xEF\xBB\xBF\r\n";
  for (const char c : clean) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(PlanOf(windows).manifest.plan_id, PlanOf(clean).manifest.plan_id);
}

RC_GTEST_PROP(StudyFile, AnyCutOrChangedByteIsReadOrRefused, (char byte)) {
  std::string text(BuiltInStudyText("quick"));
  text[*rc::gen::inRange<size_t>(0, text.size())] = byte;
  text.resize(*rc::gen::inRange<size_t>(0, text.size() + 1));
  const std::string outcome = RefusalOf([&] { ParseStudy(text, "s.toml"); });
  RC_ASSERT(outcome == "accepted" || outcome.starts_with("s.toml: "));
}

}  // namespace
}  // namespace rocksbench::test
