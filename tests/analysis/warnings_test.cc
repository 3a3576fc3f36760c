#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "runs.h"

namespace rocksbench::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Edit = std::function<void(Measurement&, Result&)>;

RunData Steady(const Edit& edit = {}) { return PairOf({1e4, 1e4, 1e4}, {1e4, 1e4, 1e4}, edit); }

std::vector<std::string> WarningIds(const RunData& run) {
  std::vector<std::string> ids;
  for (const Warning& warning : Analyse(run).warnings) {
    EXPECT_THAT(warning.remedy, testing::Not(IsEmpty()));
    ids.push_back(warning.id);
  }
  return ids;
}

RunData Varying(const std::string& flag, const Edit& edit) {
  RunData run = Steady(edit);
  run.manifest.arms[0].flags[flag] = "0";
  run.manifest.arms[1].flags[flag] = "1";
  return run;
}

ReadStats HalfMissed(int64_t usage) {
  return {.data_block_hits = 50,
          .data_block_misses = 50,
          .cache_usage_bytes = usage << 20,
          .cache_capacity_bytes = 100 << 20};
}

TEST(Warnings, EachComesOnceAndOnlyWithItsCause) {
  const std::vector<std::tuple<std::string, Edit, Edit>> cases = {
      {"drift", [](Measurement&, Result& r) { r.drift = 1.2; },
       [](Measurement& m, Result& r) { r.drift = m.trial == 0 ? 1.4 : 0.95; }},
      {"cache-not-warm", [](Measurement&, Result& r) { r.reads = HalfMissed(10); },
       [](Measurement&, Result& r) { r.reads = HalfMissed(99); }},
      {"writer-not-sustained", [](Measurement&, Result& r) { r.writer = {.sustained = false}; },
       [](Measurement&, Result& r) { r.writer = {.sustained = true}; }},
      {"rate-not-sustained", [](Measurement&, Result& r) { r.rate = {.sustained = false}; }, {}},
      {"more-threads-than-cores", [](Measurement&, Result& r) { r.threads = 5; },
       [](Measurement&, Result& r) { r.threads = 4; }},
      {"busy-machine", [](Measurement& m, Result&) { m.other_cpu_cores = 1; },
       [](Measurement& m, Result&) { m.other_cpu_cores = 0.05; }},
      {"own", [](Measurement&, Result& r) { r.warnings = {{"own", "Odd.", "Mend it."}}; }, {}},
  };
  for (const auto& [id, bad, good] : cases) {
    EXPECT_THAT(WarningIds(Steady(bad)), ElementsAre(id));
    EXPECT_THAT(WarningIds(Steady(good)), IsEmpty()) << id;
  }
}

TEST(Warnings, ACacheThatIsTooSmallIsNotCalledCold) {
  EXPECT_THAT(WarningIds(Steady([](Measurement&, Result& r) {
                r.reads = {.data_block_misses = 1000, .cache_capacity_bytes = 9000};
              })),
              IsEmpty());
}

TEST(Warnings, WriteAmplificationNeedsSettling) {
  RunData run = Steady([](Measurement&, Result& r) { r.lsm = {.w_amp = 1, .keys_written = 5}; });
  std::string& settled = AddContext(run, "readrandom", "a").options["workload.settle_after"] = "0";
  EXPECT_THAT(WarningIds(run), IsEmpty());
  run.manifest.metric = "w_amp";
  EXPECT_THAT(WarningIds(run), ElementsAre("debt-not-counted"));
  settled = "1";
  EXPECT_THAT(WarningIds(run), IsEmpty());
}

TEST(Warnings, APacedRunShouldJudgeLatency) {
  RunData run = Steady([](Measurement&, Result& r) { r.rate = {.target_ops_per_sec = 1e4}; });
  EXPECT_THAT(WarningIds(run), ElementsAre("throughput-is-the-rate"));
  run.manifest.metric = "p99";
  EXPECT_THAT(WarningIds(run), IsEmpty());
}

TEST(Warnings, ADriversFindingsMergeOnlyWhenTheirWordsMatch) {
  const RunData run = Steady([](Measurement& m, Result& r) {
    r.warnings = {{"corrected", "Changed x to " + std::to_string(m.trial), "-"},
                  {"corrected", "Changed y", "-"}};
  });
  EXPECT_THAT(WarningIds(run), ElementsAre("corrected", "corrected"));
}

TEST(Warnings, AFailedArmIsNamedWithItsError) {
  RunData run = Steady();
  run.measurements.back().result.reset();
  run.measurements.back().error = "No space left on device";
  EXPECT_THAT(Analyse(run).warnings.at(0).finding, HasSubstr("b failed: No space left on device."));
}

TEST(Warnings, MachinesThatDisagreeAreNamed) {
  const Edit hosts = [](Measurement& m, Result&) { m.host = m.trial < 3 ? "x" : "y"; };
  const std::vector<double> base = {100, 100, 100, 200, 200, 200};
  EXPECT_THAT(Analyse(PairOf(base, {90, 91, 89, 220, 222, 218}, hosts)).warnings.at(0).finding,
              HasSubstr("0.900 on x, 1.100 on y"));
  EXPECT_THAT(WarningIds(PairOf(base, {90, 91, 89, 180, 182, 178}, hosts)), IsEmpty());
}

TEST(IdleOptions, ChecksumsNeedBlocksToBeLoaded) {
  const auto verifying = [](int64_t blocks) {
    return Varying("checksum_type", [=](Measurement&, Result& r) {
      r.reads = {
          .cache_hits = 10000 - blocks, .cache_misses = blocks, .checksums_verified = blocks};
    });
  };
  EXPECT_THAT(WarningIds(verifying(300)), ElementsAre("option-not-exercised"));
  EXPECT_THAT(WarningIds(verifying(9000)), IsEmpty());
}

TEST(IdleOptions, CompressionNeedsFilesThatDiffer) {
  const auto second_uses = [](const std::string& codec) {
    return Varying("min_level_to_compress", [=](Measurement& m, Result& r) {
      r.lsm = {.flush_bytes = 100,
               .levels = {{.level = "L6",
                           .size_bytes = 100,
                           .codec_bytes = {{m.arm == "a" ? "none" : codec, 100}}}}};
    });
  };
  EXPECT_THAT(WarningIds(second_uses("none")), ElementsAre("option-not-exercised"));
  EXPECT_THAT(WarningIds(second_uses("lz4")), IsEmpty());
}

TEST(IdleOptions, AStepThatDoesExerciseTheFlagLeavesOnlyANote) {
  RunData run = Varying("cache_type", [](Measurement&, Result& r) { r.reads = {.cache_hits = 5}; });
  for (const char* arm : {"a", "b"}) {
    AddTrials(run, "fillseq", arm, {100, 100},
              [](Measurement&, Result& r) { r.lsm = {.keys_written = 100}; });
  }
  EXPECT_THAT(WarningIds(run), IsEmpty());
  EXPECT_THAT(Analyse(run).notes,
              ElementsAre(HasSubstr("cache_type had nothing to act on in fillseq")));
}

// A writer that fills no memtable: the one flush is the tidying after the step.
RunData BesideASlowWriter(const std::string& flag, const Edit& edit = {}) {
  RunData run = Varying(flag, [&](Measurement& m, Result& r) {
    if (m.arm == "b") r.ops_per_sec = 1.1e4;
    r.lsm = {.flush_bytes = 20,
             .compaction_bytes = 0,
             .keys_written = 5,
             .size_bytes = 1020,
             .levels = {
                 {.level = "L0", .files = 1, .size_bytes = 20, .jobs = 1},
                 {.level = "L1", .files = 4, .size_bytes = 1000, .codec_bytes = {{"lz4", 1000}}}}};
    if (edit) edit(m, r);
  });
  for (const char* arm : {"a", "b"}) {
    run.timeline.push_back(
        {.step = "readrandom", .arm = arm, .point = {.flushes = 0, .compactions = 0}});
  }
  return run;
}

std::optional<Verdict> VerdictOf(const RunData& run) { return Compare(run)[0].cells[1].verdict; }

TEST(IdleOptions, WithNoFlushAndEqualFilesThereIsNoVerdict) {
  for (const char* flag : {"level0_file_num_compaction_trigger", "write_buffer_size",
                           "max_background_jobs", "compression_type", "bottommost_compression"}) {
    const RunData run = BesideASlowWriter(flag);
    const Cell cell = Compare(run)[0].cells[1];
    EXPECT_EQ(cell.verdict, Verdict::kUnresolved) << flag;
    EXPECT_EQ(cell.withheld, std::string(flag) + " had nothing to act on");
    EXPECT_FALSE(cell.more_trials);
    EXPECT_THAT(WarningIds(run), ElementsAre("option-not-exercised"));
  }
}

TEST(IdleOptions, AnythingThatCouldHaveActedKeepsTheVerdict) {
  RunData flushed = BesideASlowWriter("write_buffer_size");
  flushed.timeline.back().point.flushes = 1;
  RunData two_flags = BesideASlowWriter("write_buffer_size");
  two_flags.manifest.arms[1].flags["memtablerep"] = "vector";
  RunData two_releases = BesideASlowWriter("write_buffer_size");
  two_releases.manifest.arms[1].release = "9.0.0";
  const RunData other_files = BesideASlowWriter("write_buffer_size", [](Measurement& m, Result& r) {
    if (m.arm == "b") r.lsm->levels[1].files = 2;
  });
  for (const RunData& run : {flushed, two_flags, two_releases, other_files})
    EXPECT_EQ(VerdictOf(run), Verdict::kFaster);
}

TEST(IdleOptions, AFlagIsNamedOnlyIfAllThatWereGivenItIgnoredIt) {
  RunData run =
      Varying("seek_nexts", [](Measurement& m, Result&) { m.ignored_flags = {"seek_nexts"}; });
  EXPECT_THAT(WarningIds(run), ElementsAre("ignored-flags"));
  EXPECT_EQ(VerdictOf(run), Verdict::kUnresolved);
  AddTrials(run, "fwdrange", "a", {100});
  AddContext(run, "fwdrange", "a");
  EXPECT_THAT(WarningIds(run), ElementsAre("ignored-flags"));
  run.details.back().flags["seek_nexts"] = "0";
  EXPECT_THAT(WarningIds(run), IsEmpty());
}

TEST(IdleOptions, EqualEffectiveOptionsAreFlagged) {
  RunData run = Varying("num_levels", {});
  AddContext(run, "readrandom", "a");
  Context& second = AddContext(run, "readrandom", "b");
  EXPECT_THAT(WarningIds(run), ElementsAre("arms-identical"));
  second.options["num_levels"] = "4";
  EXPECT_THAT(WarningIds(run), IsEmpty());
}

TEST(Differences, AFamilyWithoutItsOwnValueHasTheDefaultFamilys) {
  RunData run = Steady();
  AddContext(run, "readrandom", "a").options["table.block_size"] = "4096";
  AddContext(run, "readrandom", "b")
      .options.insert({{"table.block_size", "4096"}, {"cf.my.index.table.block_size", "512"}});
  const Analysis analysis = Analyse(run);
  ASSERT_EQ(analysis.differences.size(), 1);
  EXPECT_EQ(analysis.differences[0].name, "cf.my.index.table.block_size");
  EXPECT_EQ(analysis.differences[0].baseline, "4096");
}

TEST(Differences, BuildsComeBeforeOptions) {
  RunData run = Steady();
  AddContext(run, "readrandom", "a").options["compaction_readahead_size"] = "0";
  Context& second = AddContext(run, "readrandom", "b");
  second.release = "9.0.0";
  second.build.allocator = "jemalloc";
  second.options.insert({{"compaction_readahead_size", "2097152"}, {"added", "1"}});
  const Analysis analysis = Analyse(run);
  std::vector<std::string> lines;
  lines.reserve(analysis.differences.size());
  for (const Difference& item : analysis.differences) {
    lines.push_back(item.name + " " + item.baseline.value_or("-") + " " + *item.value);
  }
  EXPECT_THAT(lines, ElementsAre("allocator glibc jemalloc", "release 8.5.3 9.0.0",
                                 "compaction_readahead_size 0 2097152", "added - 1"));
  const std::vector<Cell>& cells = analysis.comparisons[0].cells;
  EXPECT_THAT(AlsoDiffers(cells[0], cells[1]), ElementsAre("allocator", "1 option"));
}

}  // namespace
}  // namespace rocksbench::test
