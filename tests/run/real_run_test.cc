#include <fcntl.h>

#include "base/files.h"
#include "databases/workspace.h"
#include "os/proc.h"
#include "run/steered_driver.h"
#include "run_fixture.h"

namespace rocksbench::test {
namespace {

using RealRun = RunTest;

Command Steering(const std::string& benchmark, const fs::path& folder, const Args& flags) {
  const Order order{.benchmark = benchmark, .folder = folder, .point_seconds = 1};
  return {Args{Program("rocksbench-driver"), std::string(kSteerOption) + Dump(order)} + flags};
}

TextMap Contents(const fs::path& folder) {
  TextMap files;
  for (const auto& file : fs::recursive_directory_iterator(folder)) {
    files[file.path()] = file.is_regular_file() ? ReadFile(file.path()) : "";
  }
  return files;
}

TEST_F(RealRun, QuickComparesBothCachesOnEveryStepAndLeavesOnlyResults) {
  const Ran ran = Try(kTiny + " --trials 2");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("left] fillseq, trial 1\n"));
  EXPECT_THAT(ran.err, HasSubstr("overwrite, trial 2\n"));
  EXPECT_THAT(ran.err, Not(HasSubstr("\r")));
  ASSERT_EQ(Cells().size(), 14);
  for (const Json& cell : Cells()) EXPECT_EQ(cell["trials"], 2);
  for (const Measurement& measurement : Stored().measurements) {
    if (measurement.step != "readrandom") continue;
    EXPECT_EQ(measurement.result->found, measurement.result->ops);
    EXPECT_EQ(measurement.result->reads->cache_misses, 0);
  }
  EXPECT_THAT(Stored().overheads, testing::IsEmpty());  // The measured fill served as the load.
  EXPECT_TRUE(fs::exists(Out() + "/report.html"));
  EXPECT_FALSE(fs::exists(Out() + "/rocksbench-db"));
}

TEST_F(RealRun, ArmsDifferInTheirEffectiveOptions) {
  const TextMap options = {
      {"mmap_read=0,1", "allow_mmap_reads"},
      {"compression_per_level=none:none:none:lz4,lz4", "compression_per_level"},
      {"checksum_type=crc32c,xxh3", "table.checksum"}};
  for (const auto& [vary, option] : options) {
    fs::remove_all(Out());
    Measure(fmt::format("{} --trials 1 --steps readrandom --vary {}", kTiny, vary));
    const std::vector<CellDetail> details = Stored().details;
    EXPECT_NE(details.at(0).context.options.at(option), details.at(1).context.options.at(option));
  }
}

TEST_F(RealRun, BadInputExitsTwoAndMakesNothing) {
  for (const char* words : {"--set nmu=1", "--steps nosuch", "--vary mmap_read=0,2", "nosuch.toml",
                            "--metric p98", "--trials 2 --precision 1%", "--schedule sliced",
                            "--from-db .", "--set num=1T", "--bugdet 1m"}) {
    EXPECT_EQ(Try(words).status, 2) << words;
    EXPECT_FALSE(fs::exists(Out())) << words;
  }
  EXPECT_THAT(Try("--dry-run --set num=1T").out, HasSubstr("would be refused"));
  EXPECT_FALSE(fs::exists(Out()));
}

TEST_F(RealRun, DbBenchsWordsAreSentToTheirPlace) {
  const TextMap hints = {{"--cache_size=1G", "--set cache_size=1G"},
                         {"--threads 4", "--set threads="},
                         {"--benchmarks=a,b", "-- --benchmarks=a,b"},
                         {"--db=x", "--from-db"},
                         {"readrandom", "after --steps"},
                         {"--resume .", "after --out"},
                         {"--bugdet 1m", "'--budget'"}};
  for (const auto& [words, hint] : hints) EXPECT_THAT(Try(words).err, HasSubstr(hint));
}

// Unsettled, the memtable never fills, and nothing would count.
TEST_F(RealRun, WriteAmplificationIncludesTheWorkThatAStepLeaves) {
  const Json cells = Measure(
      "--steps fillseq --set num=2000 --set compression_type=none --vary disable_wal=0,1 --metric "
      "w_amp --trials 2")["cells"];
  EXPECT_NEAR(cells[0]["w_amp"], 1, 0.05);
  EXPECT_NEAR(cells[1]["ratio"], 1, 0.005);
}

TEST_F(RealRun, ASettledTreeHasNoOverlappingFilesInL0) {
  WriteFile(dir_ / "s.toml",
            R"(steps = [{benchmark = "filluniquerandom", measure = false}, "readrandom"]
set = {write_buffer_size = "128KiB", level0_file_num_compaction_trigger = 10})");
  EXPECT_EQ(Measure("s.toml --trials 1 " + kTiny)["cells"][0]["levels"][0]["level"], "L1");
}

TEST_F(RealRun, AFlagThatNoStepUsedIsNamed) {
  const auto warnings = [&](const std::string& vary) {
    fs::remove_all(Out());
    return Dump(Measure(kTiny + " --trials 1 --steps readrandom --vary " + vary)["warnings"]);
  };
  EXPECT_THAT(warnings("seek_nexts=1,2"), HasSubstr("seek_nexts had no effect"));
  EXPECT_THAT(warnings("value_size=1,2"), Not(HasSubstr("no effect")));
}

TEST_F(RealRun, ALoadIsWholeAndGetsTheOptionsThatItNeeds) {
  Measure(kTiny +
          " --trials 1 --steps fillseq,readrandom,overwrite --set writes=20 --set "
          "enable_pipelined_write=0 --set options=unordered_write=true");
  for (const Measurement& measurement : Stored().measurements) {
    if (measurement.step == "readrandom") {
      EXPECT_EQ(measurement.result->found, measurement.result->ops);
    }
  }
  fs::remove_all(Out());
  Measure(kTiny +
          " --trials 1 --steps overwrite --set enable_pipelined_write=0 --set "
          "options=unordered_write=true");
}

TEST_F(RealRun, AStepDoesNotReplayTheKeysOfItsLoad) {
  WriteFile(dir_ / "s.toml",
            R"(regime = "settled"
steps = [{benchmark = "deleterandom", measure = false}, "deleterandom", "readseq"])");
  Measure("s.toml --trials 1 --set num=5000");
  EXPECT_NEAR(*Stored().measurements.back().result->ops, 5000 * std::exp(-2), 120);
}

TEST_F(RealRun, KeptLoadsServeOnlyTheSameShapeAndSize) {
  const auto loads = [&](const std::string& more) {
    fs::remove_all(Out());
    Measure(kTiny + " --trials 1 --steps overwrite --keep-db " + more);
    return Stored().overheads.size();
  };
  EXPECT_EQ(loads("--set threads=1"), 1);
  const TextMap kept = Contents(dir_ / "rocksbench-db");
  EXPECT_EQ(loads("--set threads=2"), 0);
  EXPECT_EQ(Contents(dir_ / "rocksbench-db"), kept);
  EXPECT_EQ(loads("--set num=2001"), 1);
  EXPECT_EQ(loads("--set block_size=1024"), 1);
}

TEST_F(RealRun, TimeBetweenTurnsCountsNowhere) {
  SteeredDriver driver(
      Steering("fillrandom", dir_.path(), {"--duration=0.3", "--write_buffer_size=256KiB"}), "",
      dir_.path(), 60, [](const TimelinePoint&) {});
  driver.OpenAndWarm();
  driver.AwaitWarm();
  const double frozen_seconds = 1.5;
  ASSERT_EQ(driver.Run(0.1), TurnEnd::kPaused);
  driver.Freeze();
  usleep(frozen_seconds * 1e6);
  EXPECT_THAT(*ProcText(fmt::format("/proc/{}/status", driver.pid()), "State"),
              HasSubstr("stopped"));
  driver.Thaw();
  ASSERT_EQ(driver.Run(0), TurnEnd::kDone);
  const Result result = driver.Finish(Ending::kDiscarded);
  EXPECT_LT(result.seconds, frozen_seconds);
  EXPECT_LT(result.latency_ns.max, frozen_seconds * 1e9);
  EXPECT_LT(result.lsm->stall_seconds, frozen_seconds);
  for (const LevelStats& level : result.lsm->levels) EXPECT_LT(level.seconds, frozen_seconds);
}

TEST_F(RealRun, PrivateCodeSharesNoPageWithItsFiles) {
  const auto shared_code_kib = [&](const std::string& flag) {
    const SteeredDriver driver(Steering("fillseq", dir_.path(), {flag}), "", dir_.path(), 60, {});
    int64_t kib = 0;
    bool code = false;
    for (const std::string& line :
         Split(ReadFile(fmt::format("/proc/{}/smaps", driver.pid())), '\n')) {
      if (line.find('-') < line.find(' ')) code = line.contains(" r-xp ") && line.contains(" /");
      if (code && line.starts_with("Rss:")) kib += std::stol(line.substr(4));
      if (code && line.starts_with("Anonymous:")) kib -= std::stol(line.substr(10));
    }
    return kib;
  };
  EXPECT_GT(shared_code_kib("--private_code=0"), 1000);
  EXPECT_EQ(shared_code_kib("--private_code=1"), 0);
}

TEST_F(RealRun, CalibrateHasItsThreeArms) {
  const Ran ran =
      Execute(Rocksbench(Args{"calibrate", "--trials", "2", "--out", Out()} + Split(kTiny, ' ')));
  ASSERT_EQ(ran.status, 0) << ran.err;
  const Json cells = Cells();
  EXPECT_THAT((Args{cells[0]["arm"], cells[1]["arm"], cells[2]["arm"]}),
              testing::ElementsAre("baseline", "twin", "slowed"));
}

class OwnData : public RunTest {
 protected:
  // Some of its keys are in table files, and some only in a log that lies elsewhere.
  void SetUp() override {
    fs::create_directories(dir_ / "user");
    const Args driver = {Program("rocksbench-driver"),
                         "--db=" + dir_ / "user/db",
                         "--wal_dir=" + dir_ / "user/wal",
                         "--key_size=31",
                         "--num=3000",
                         "--block_size=2048",
                         "--write_buffer_size=128KiB",
                         "--num_column_families=2"};
    ASSERT_EQ(Execute(driver + Args{"--benchmarks=filluniquerandom,waitforcompaction"}).status, 0);
  }
  const std::string from_ = "--regime settled --from-db user/db --trials 1 --set warmup=0 ";
};

TEST_F(OwnData, IsMeasuredWithItsOwnOptionsAndKeysAndStaysByteForByte) {
  const TextMap before = Contents(dir_ / "user");
  Measure(from_ +
          "--steps readseq,overwrite,readrandom --set reads=5000 --set writes=5000 --vary "
          "checksum_type=crc32c,xxh3");
  EXPECT_EQ(Contents(dir_ / "user"), before);
  const RunData run = Stored();
  EXPECT_EQ(run.measurements[0].result->ops, 3000);
  EXPECT_EQ(run.measurements.back().result->found, 5000);
  EXPECT_EQ(run.details[0].context.options.at("table.block_size"), "2048");
}

TEST_F(OwnData, IsSizedBeforeCompression) {
  const TextMap before = Contents(dir_ / "user");
  const Json size = Json::parse(
      Execute({Program("rocksbench-driver"), "--size", "--db=" + dir_ / "user/db"}).out);
  // Up to a memtable for each column family is only in the log.
  EXPECT_LE(size["bytes"], 3000 * (31 + 8 + 100));
  EXPECT_GE(size["bytes"], 3000 * (31 + 8 + 100) - 2 * (128 << 10));
  EXPECT_EQ(Contents(dir_ / "user"), before);
  WriteFile(dir_ / "user/db/999999.sst", "cut by a crash");
  EXPECT_EQ(Json::parse(
                Execute({Program("rocksbench-driver"), "--size", "--db=" + dir_ / "user/db"}).out),
            size);
  Execute({"sh", "-c", R"(truncate -s 10 "$0"/*.sst)", dir_ / "user/db"});
  const Ran ran = Try(from_);
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("reads none of the table files"));
}

TEST_F(OwnData, ItsBlobsAreRewrittenWithEachArmsCodec) {
  ASSERT_EQ(
      Execute({Program("rocksbench-driver"), "--db=" + dir_ / "blobs", "--benchmarks=fillseq,flush",
               "--num=500", "--value_size=2000", "--enable_blob_files"})
          .status,
      0);
  Measure(
      "--regime settled --keep-db --from-db blobs --trials 1 --steps readrandom --set reads=10 "
      "--vary "
      "blob_compression_type=none,zstd");
  std::map<std::string, double> bytes;
  for (const Measurement& measurement : Stored().measurements)
    bytes[measurement.arm] = *measurement.result->lsm->blob_size_bytes;
  EXPECT_NEAR(bytes["blob_compression_type=zstd"] / bytes["blob_compression_type=none"], 0.5, 0.1);
  int options_files = 0;
  for (const auto& [path, content] : Contents(dir_ / "rocksbench-db")) {
    if (!path.contains("OPTIONS-")) continue;
    EXPECT_THAT(content, HasSubstr("enable_blob_garbage_collection=false")) << path;
    ++options_files;
  }
  EXPECT_GE(options_files, 3);
}

TEST_F(OwnData, KeepsItsPagesCachedWhileItsClonesAreEvicted) {
  const auto cached = [&] {
    return Execute(
               {"sh", "-c", R"(fincore --noheadings --output PAGES "$0"/*.sst)", dir_ / "user/db"})
        .out;
  };
  Contents(dir_ / "user");
  const std::string before = cached();
  ASSERT_THAT(before, testing::ContainsRegex("[1-9]"));
  Measure(from_ + "--steps readrandom --set duration=0.2 --set evict_page_cache=1");
  EXPECT_EQ(cached(), before);
}

TEST_F(OwnData, CanBeLinkedOnlyWithinItsFileSystem) {
  EXPECT_TRUE(CanLink(dir_ / "user/db", dir_ / "not/made/yet"));
  EXPECT_FALSE(CanLink(dir_ / "user/db", "/proc"));
}

TEST_F(OwnData, WhatCannotBeOpenedIsRefusedWithTheReason) {
  const auto refusal = [&](const std::string& more) {
    const Ran ran = Try(from_ + more);
    EXPECT_EQ(ran.status, 2) << ran.err;
    return ran.err;
  };
  EXPECT_THAT(refusal("--steps fillseq"), HasSubstr("empty database"));
  EXPECT_THAT(refusal("--db-dir user/db"), HasSubstr("must stay as it is"));
  {
    const Descriptor lock(dir_ / "user/db/LOCK", O_RDWR);
    struct flock exclusive = {F_WRLCK};
    ASSERT_EQ(fcntl(lock.number(), F_SETLK, &exclusive), 0);
    EXPECT_THAT(refusal("--steps readrandom"), HasSubstr("in use"));
  }
  Execute({"sh", "-c", R"(sed -i s/kCompactionStyleLevel/kCompactionStyleFIFO/ "$0"/OPTIONS-*)",
           dir_ / "user/db"});
  EXPECT_THAT(refusal("--vary block_size=4KiB,8KiB"), HasSubstr("FIFO"));
  Execute({"sh", "-c", R"(sed -i s/leveldb.BytewiseComparator/acme.Order/ "$0"/OPTIONS-*)",
           dir_ / "user/db"});
  EXPECT_THAT(refusal("--steps readrandom"), HasSubstr("custom comparator (acme.Order)"));
}

class TuningStudy : public RunTest, public testing::WithParamInterface<std::string> {};

TEST_P(TuningStudy, RunsAtATinySize) {
  const Json report = Measure(GetParam() + " " + kTiny +
                              " --trials 1 --set threads=1 --set write_buffer_size=256KiB");
  EXPECT_GE(report["cells"].size(), 2);
  for (const Json& cell : report["cells"]) EXPECT_GT(cell["ops_per_sec"], 0) << cell;
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, TuningStudy,
                         testing::Values("cache", "lru", "mmap", "compression", "checksum", "wal",
                                         "releases"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace rocksbench::test
