#include <gmock/gmock.h>

#include "examples.h"
#include "logs/parsed_files.h"
#include "report/charts.h"
#include "report/flame_graph.h"
#include "report/report.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

using testing::ContainsRegex;

std::string Output(const RunData& run, const char* format = "text",
                   const ReportOptions& options = {}) {
  return Render(run, format, options).output;
}

std::string AnswerOf(const RunData& run) { return Json::parse(Output(run, "json"))["answer"][0]; }

size_t WidestLine(const std::string& text) {
  size_t widest = 0, width = 0;
  for (const char byte : text) {
    width = byte == '\n' ? 0 : width + ((byte & 0xC0) != 0x80 ? 1 : 0);
    widest = std::max(widest, width);
  }
  return widest;
}

TEST(Text, ShowsEachFigureAndEndsWithTheAnswer) {
  const std::string text = Output(PairOf({100e3, 200e3, 400e3}, {110e3, 240e3, 460e3}));
  EXPECT_THAT(text, HasSubstr("readrandom (3 trials in turns)"));
  EXPECT_THAT(text, ContainsRegex("b +270k +1.149 +1.03-1.28 +faster +4.63 µs +15.4 µs +5.14 µs"));
  EXPECT_THAT(text,
              testing::EndsWith(
                  "b is faster than a in readrandom (+14.9%; 95% interval +3.2% to +28.0%).\n"));
}

TEST(Text, AGreatLossKeepsItsSize) {
  const std::string text = Output(PairOf({400e3, 400e3}, {40, 40}));
  EXPECT_THAT(text, ContainsRegex("b +40 +0.00010 "));
  EXPECT_THAT(text, HasSubstr("(1/10000; 95% interval 1/10000 to 1/10000)"));
}

TEST(Text, NamesTheScheduleAndItsReason) {
  EXPECT_THAT(Output(PairOf({1}, {1},
                            [](Measurement& m, Result&) {
                              m.schedule = Schedule::kWhole;
                              m.schedule_reason = "it waits on storage";
                            })),
              HasSubstr("1 trial run whole: it waits on storage"));
}

TEST(Text, StaysShortAndNarrow) {
  for (const RunData& run : {SmallRun(), LargeRun(), LoadRun()}) {
    const std::string text = Output(run);
    EXPECT_LE(std::ranges::count(text, '\n'), 60) << text;
    EXPECT_LE(WidestLine(text), 106) << text;
  }
  EXPECT_THAT(Output(LargeRun(), "text", {.full = true}), HasSubstr("overwrite, 8.11.0"));
}

TEST(Text, ShowsBesideTheVerdictWhatElseDiffers) {
  const std::string text = Output(SmallRun());
  EXPECT_THAT(text, HasSubstr("faster*"));
  EXPECT_THAT(text,
              HasSubstr("* fixed_hyper_clock_cache also differs from the baseline in allocator."));
  EXPECT_THAT(text, ContainsRegex("allocator +glibc +jemalloc"));
}

TEST(Text, ShowsTheTablesThatTheStudyNames) {
  const std::pair<const char*, const char*> tables[] = {
      {"relative", "overwrite +100k +1.0[345]\\+"},
      {"reads", "cache hits"},
      {"compaction", "lru_cache +100 MiB +100 MiB +500 MiB +6.00 +2.40 s +2.10 s +10.0%"},
      {"job-seconds", "lru_cache +114 ms +114 ms +114 ms"},
      {"wal", "lru_cache +250k +100 MiB +104 MiB +436 B"},
      {"io", "CPU, storage IO"},
      {"counters", "lru_cache +0 +2 +300 MiB +7"}};
  RunData run = SmallRun();
  const std::string plain = Output(run);
  for (const auto& [name, pattern] : tables) {
    run.manifest.tables = {name};
    EXPECT_THAT(Output(run), ContainsRegex(pattern));
    EXPECT_THAT(plain, Not(ContainsRegex(pattern)));
  }
}

TEST(Text, MarksMissedRates) {
  EXPECT_THAT(Output(LoadRun()),
              ContainsRegex("b +200k +200k +204 µs +4.01 ms +4.00 µs +12.0 µs +MISSED in 2 of 2"));
  RunData run = PairOf({1, 1}, {1, 1}, [](Measurement& m, Result& r) {
    r.writer = {.ops_per_sec = 900, .target_ops_per_sec = 1000, .sustained = m.trial == 0};
  });
  run.manifest.tables = {"background"};
  EXPECT_THAT(Output(run), ContainsRegex("1.00k +900 +MISSED in 1 of 2"));
}

TEST(Answer, FollowsTheMetric) {
  RunData run = PairOf({100, 100}, {50, 50});
  run.manifest.metric = "p99";
  EXPECT_THAT(AnswerOf(run), HasSubstr("By p99 latency: b is worse than a in readrandom (+100%"));
  run.manifest.metric = "w_amp";
  EXPECT_THAT(AnswerOf(run), HasSubstr("could not be compared"));
}

TEST(Answer, NamesTheSmallestCacheThatHoldsEverything) {
  RunData run = PlanOf({"32", "512", "2048"});
  for (const int64_t mib : {32, 512, 2048}) {
    AddTrials(run, "readrandom", std::to_string(mib), {100}, [&](Measurement&, Result& r) {
      r.reads = {.cache_hits = 100,
                 .cache_misses = mib < 100 ? 300 : 0,
                 .cache_capacity_bytes = mib << 20};
    });
    AddContext(run, "readrandom", std::to_string(mib)).options["cache.capacity"] =
        std::to_string(mib << 20);
  }
  const std::string text = Output(run);
  EXPECT_THAT(text, HasSubstr("A block cache of 512 MiB already holds all"));
  EXPECT_THAT(text, ContainsRegex("32 +4 +25.0%"));
  EXPECT_THAT(text, ContainsRegex("32 MiB +512 MiB +512\n.*32 MiB +2 GiB +2048"));
  for (Measurement& measurement : run.measurements)
    measurement.result->lsm = {.blob_size_bytes = 1};
  EXPECT_THAT(Output(run), Not(HasSubstr("already holds")));
}

TEST(Answer, SaysWhatWouldSettleIt) {
  EXPECT_THAT(Output(PairOf({100}, {200})), HasSubstr("One trial cannot tell"));
  EXPECT_THAT(Output(PairOf({100, 100, 105}, {105, 100, 100})), HasSubstr("About 92.0 s more"));
}

TEST(Answer, AdvisesNoTrialsWhereTheyWouldNotHelp) {
  RunData idle =
      PairOf({100, 100, 105}, {105, 100, 100}, [](Measurement&, Result& r) { r.reads.emplace(); });
  idle.manifest.arms[1].flags["cache_size"] = "1";
  EXPECT_EQ(Json::parse(Output(idle, "json"))["answer"],
            Json({"b is unresolved against a in readrandom (cache_size had nothing to act on)."}));
  EXPECT_EQ(Json::parse(Output(NotSteadyIn("b"), "json"))["answer"],
            Json({"b is unresolved against a in readrandom (no steady state was reached)."}));
}

TEST(Text, SaysBetterOrWorseOfAllButThroughput) {
  RunData run = PairOf({100, 100}, {50, 50});
  run.manifest.metric = "p99";
  EXPECT_THAT(Output(run), ContainsRegex("2.000 +±0.0% +worse"));
  EXPECT_EQ(Json::parse(Output(run, "json"))["cells"][1]["verdict"], "slower");
}

TEST(Text, ShowsAnyTimeStalled) {
  const auto stalling = [](double seconds) {
    return Output(
        PairOf({1}, {1}, [=](Measurement&, Result& r) { r.lsm = {.stall_seconds = seconds}; }));
  };
  EXPECT_THAT(stalling(1e-4), ContainsRegex("stalled\n.*<0.1%"));
  EXPECT_THAT(stalling(0), Not(HasSubstr("stalled")));
}

TEST(Text, ShowsTheEvidenceWhereItFellShortAndClaimsNothingOfTheDrive) {
  const std::string text = Output(NotSteadyIn("b"));
  EXPECT_THAT(text, ContainsRegex("b +2.00 +16 +4 +4 +no +debt"));
  EXPECT_THAT(text, HasSubstr("A drive's own takes hours"));
}

TEST(EveryFormat, ForPeopleSaysWhatWasRunAndOpensWithAssertions) {
  RunData run = SteadyRun();
  for (Measurement& measurement : run.measurements)
    measurement.result->reads->cache_capacity_bytes = 1 << 30;
  run.details[0].flags["num"] = "2M";
  run.details[0].context.options["workload.num"] = "2000000";
  for (const char* format : {"text", "markdown", "html"}) {
    run.details[0].context.build.assertions = false;
    EXPECT_TRUE(Output(run, format).find("releases add") == std::string::npos) << format;
    run.details[0].context.build.assertions = true;
    const std::string output = Output(run, format);
    EXPECT_LT(output.find("rocksbench releases add 8.5.3"), output.find("is faster")) << format;
    for (const char* fact :
         {"8.5.3 built with assertions", "2.00M keys", "300 MiB to 312 MiB on disk", "1 thread",
          "cache of 1.00 GiB", "steady regime"}) {
      EXPECT_TRUE(output.contains(fact)) << format << ": " << fact;
    }
  }
}

TEST(EveryFormat, CarriesWarningsOfThePlanAndOfIgnoredFlags) {
  RunData run = PairOf({1}, {1}, [](Measurement& m, Result&) { m.ignored_flags = {"sync"}; });
  run.manifest.warnings = {{"clone-lacks", "No limiter.", "Add one."}};
  for (const std::string& format : ReportFormats()) {
    const auto [output, warnings] = Render(run, format);
    for (const char* finding : {"sync had no effect", "No limiter."})
      EXPECT_TRUE((output + warnings).contains(finding)) << format;
  }
}

TEST(Markdown, GivesAPastedCommandOneScreen) {
  RunData run = SmallRun();
  run.manifest.db_bench_command = {"--benchmarks=readrandom,overwrite", "-num=1000"};
  const std::string text = Output(run, "markdown");
  EXPECT_THAT(text, ContainsRegex("\n    db_bench --benchmarks=readrandom,overwrite -num=1000\n"
                                  ".* is faster .*\n\\| cache_type "));
  EXPECT_EQ(text.find("\n|:--"), text.rfind("\n|:--"));
  EXPECT_LE(std::ranges::count(text, '\n'), 35) << text;
  EXPECT_THAT(Output(run, "markdown", {.full = true}), HasSubstr("What differs"));
}

TEST(Charts, TimeIsZeroWhereAgeingEnds) {
  const RunData run = SteadyRun();
  const Analysis analysis = Analyse(run);
  const std::vector<Point> points =
      TimelineCharts({analysis, LabelArms(run.manifest.arms)}).charts.at(0).series.at(0).points;
  EXPECT_EQ(points.front().x, -19);
  EXPECT_EQ(std::ranges::find(points, true, &Point::measured)->x, 6);
  EXPECT_EQ(points.back().x, 40);
}

TEST(Charts, ATrialThatWasCutShortStillHasItsTimeline) {
  RunData run = SteadyRun();
  run.measurements.clear();
  EXPECT_TRUE(Output(run, "html").contains("overwrite: L0 files"));
}

TEST(Answer, SaysWhatTheMachineCanResolve) {
  RunData run = PlanOf({"baseline", "twin"});
  AddTrials(run, "readrandom", "baseline", {100, 100, 101});
  AddTrials(run, "readrandom", "twin", {101, 100, 100});
  EXPECT_THAT(AnswerOf(run), HasSubstr("to ±0.6%, and detects a change of 0.9%"));
  EXPECT_THAT(Output(run), ContainsRegex("60.0 s +15 +±0.55% +0.90%"));
}

TEST(Json, HasTheCellsWithNullForWhatWasNotMeasured) {
  RunData run = PairOf({100, 200, 400}, {110, 240, 460});
  run.overheads = {{"load", 5}};
  const Json report = Json::parse(Output(run, "json"));
  EXPECT_EQ(report["seconds"], Json({{"total", 17}, {"measured", 6}}));
  const Json& cell = report["cells"][1];
  EXPECT_EQ(cell["ops_per_sec"], 270);
  EXPECT_EQ(cell["trials"], 3);
  EXPECT_EQ(cell["verdict"], "faster");
  EXPECT_TRUE(cell.at("w_amp").is_null());
}

TEST(Rows, AreRectangularAndHoldNoFormula) {
  const RunData run = ExampleRun({"a", "=cmd()"}, {"readrandom", "overwrite"});
  for (const std::string& table : ReportTables()) {
    std::string text = Output(run, "tsv", {.table = table});
    if (table == "summary") text.erase(text.find("\n\n"), 1);  // Its two tests stand apart.
    const std::string header = text.substr(0, text.find('\n'));
    EXPECT_EQ(std::ranges::count(text, '\t'),
              std::ranges::count(header, '\t') * std::ranges::count(text, '\n'));
    EXPECT_THAT(text, Not(HasSubstr("\t=cmd")));
  }
  EXPECT_THAT(Output(run, "csv"), HasSubstr("\noverwrite,,'=cmd(),5,"));
  EXPECT_THAT(Output(run, "csv", {.table = "levels"}), HasSubstr("\noverwrite,,a,L1,4,104857600,"));
}

TEST(EveryFormat, ListsTheChangedFunctions) {
  RunData run = SmallRun();
  AddProfiles(run, "rocksdb::LRUCacheShard::Lookup(rocksdb::Slice const&)");
  for (const std::string& format : ReportFormats()) {
    const std::string output = Render(run, format).output;
    EXPECT_TRUE(output.contains("LRUCacheShard::Lookup")) << format;
    EXPECT_TRUE(output.contains(format == "json" ? "1200" : "+700")) << format;
  }
}

TEST(Answer, NamesTheCauseThatAProfileShows) {
  RunData run = PairOf({100, 100}, {80, 80});
  AddProfiles(run, "Lookup");
  EXPECT_THAT(Json::parse(Output(run, "json"))["answer"].at(1).get<std::string>(),
              HasSubstr("b spends more time in Lookup (+700 ns)"));
  RunData faster = PairOf({100, 100}, {120, 120});
  AddProfiles(faster, "Lookup");
  EXPECT_THAT(Output(faster), Not(HasSubstr("likely cause")));
}

TEST(Answer, CarriesEachInterval) {
  EXPECT_THAT(AnswerOf(SmallRun()),
              ContainsRegex("%; 95% interval \\+[0-9.]+% to \\+[0-9.]+%\\) and "
                            "[a-z]+ \\(\\+[0-9.]+%; \\+[0-9.]+% to "));
}

TEST(FlameGraph, IsRedForMoreBlueForLessAndGreyForNoise) {
  const Profile baseline = ProfileOf("a", {{"r;Up", 500}, {"r;Down", 900}, {"r;Still", 3000}});
  const Profile arm = ProfileOf("<b>", {{"r;Up", 1500}, {"r;Down", 300}, {"r;Still", 3050}});
  const std::string svg = FlameGraphFile(arm, &baseline);
  for (const char* frame : {"hsl\\(8,[^<]*<[^<]*>Up<", "hsl\\(212,[^<]*<[^<]*>Down<",
                            "#d9d9d9[^<]*<[^<]*>Still<", "&lt;b&gt; against a", "Costs less"}) {
    EXPECT_THAT(svg, ContainsRegex(frame));
  }
}

TEST(Text, LeadsALogWithItsCauseItsTimesAndItsBusiestFamilies) {
  const std::vector files = {StallingLog()};
  const RunData run = RunFromParsed(files);
  const std::string text = Output(run, "markdown", {.files = files});
  EXPECT_THAT(text, testing::StartsWith("## Report on db/LOG\n\nWrites stalled, most often because "
                                        "L0 had too many files"));
  EXPECT_THAT(text, HasSubstr("from 2024-01-05 10:00:00 to 2024-01-05 10:59:00. The database was "
                              "reopened at 2024-01-05 10:30:00."));
  EXPECT_THAT(Output(run, "text", {.files = files}),
              testing::AllOf(HasSubstr("family_18"), Not(HasSubstr("family_17")),
                             HasSubstr("the busiest 2 of 20")));
  EXPECT_THAT(text, HasSubstr("family_17"));
}

TEST(Markdown, RepeatsTheRunWithoutThisMachinesFolders) {
  RunData run = PairOf({1}, {1});
  run.manifest.command = {"rocksbench",      "run",      "my.toml", "--out", "/home/me/x",
                          "--db-dir=/mnt/a", "--trials", "3"};
  EXPECT_THAT(Output(run, "markdown"),
              testing::EndsWith("    rocksbench run my.toml --trials 3\n\nAnother machine first "
                                "needs the study file.\n"));
}

TEST(Text, SaysSoWhenNoFunctionChanged) {
  RunData run = PairOf({1}, {1});
  run.profiles = {ProfileOf("a", {{"reader;Get", 1000}}), ProfileOf("b", {{"reader;Get", 1010}})};
  EXPECT_THAT(Output(run), HasSubstr("No function's cost changed beyond sampling noise for b"));
}

TEST(EveryFormat, CopesWithNoResults) {
  for (const std::string& format : ReportFormats())
    EXPECT_NE(Render(PlanOf({"a", "b"}), format).output, "");
}

TEST(Markdown, KeepsNamesAsTextAndFitsAComment) {
  const std::string text = Output(ExampleRun({"a|b", "<i>*x* @me #1"}, {"read_it"}), "markdown");
  EXPECT_THAT(text, HasSubstr("| a\\|b |"));
  EXPECT_THAT(text, HasSubstr("| \\<i\\>\\*x\\* @&#8203;me \\#&#8203;1 |"));
  EXPECT_THAT(text, HasSubstr("read_it"));
  EXPECT_THAT(text, HasSubstr("\n    rocksbench run --vary 'a b'\n"));
  RunData large = LargeRun();
  for (Measurement& measurement : large.measurements) measurement.result->lsm = ExampleLsm(1);
  EXPECT_LT(Output(large, "markdown").size(), 65536);
  EXPECT_GT(Output(large, "markdown", {.full = true}).size(), 65536);
}

RC_GTEST_PROP(Text, AnyNamesFitThePageAndSendNoControls,
              (const std::string& arm, const std::string& step)) {
  RunData run = PlanOf({"a" + arm, "b"});
  for (const Arm& each : run.manifest.arms) AddTrials(run, step, each.name, {100, 101});
  const std::string text = Output(run);
  RC_ASSERT(WidestLine(text) <= 106U);
  RC_ASSERT(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n'; }));
  RC_ASSERT(Json::accept(Output(run, "json")));
}

RC_GTEST_PROP(Charts, ThinningKeepsAStallAndItsDepth, ()) {
  std::vector<Point> points(*rc::gen::inRange(1, 3000), {.y = 100});
  points[*rc::gen::inRange<size_t>(0, points.size())] = {.y = 5, .stall = true};
  const std::vector<Point> thinned = Thinned(points, 50);
  RC_ASSERT(thinned.size() <= 50U);
  RC_ASSERT(std::ranges::count_if(thinned, [](const Point& p) { return p.stall && p.y == 5; }) ==
            1);
}

}  // namespace
}  // namespace rocksbench::test
