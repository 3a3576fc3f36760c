#include <sstream>

#include "base/text.h"
#include "driver/db/release.h"
#include "driver/modes/printer.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

using Lsm = DriverTest;

const std::string kSmallTree =
    " --write_buffer_size=256KiB --target_file_size_base=256KiB --max_bytes_for_level_base=1MiB";

// The first row of that name in rocksdb.stats, by column heading.
std::map<std::string, double> StatsRow(const std::string& stats, const std::string& level) {
  std::vector<std::string> headings;
  for (const std::string& line : Split(stats, '\n')) {
    std::vector<std::string> words = Split(line, ' ');
    std::erase(words, "");
    if (line.starts_with("Level ")) headings = words;
    if (words.empty() || words[0] != level) continue;
    words.erase(words.begin() + 3);  // The size's unit.
    std::map<std::string, double> row;
    for (size_t i = 1; i < headings.size(); ++i) row[headings[i]] = std::stod(words.at(i));
    return row;
  }
  return {};
}

TEST_F(Lsm, EachByteCountsOnce) {
  const LsmStats lsm = *Drive(
                            "--benchmarks=fillseq --settle_after --num=20000 --value_size=400 "
                            "--compression_type=none")
                            .results[0]
                            .lsm;
  EXPECT_NEAR(*lsm.w_amp, 1.0, 0.03);
  EXPECT_EQ(lsm.compaction_bytes, 0);
  EXPECT_NEAR(*lsm.flush_bytes, *lsm.size_bytes, 1100);  // RocksDB gives GiB to six places.
  EXPECT_EQ(lsm.stalls, 0);
}

TEST_F(Lsm, LevelsAgreeWithRocksDbsOwnTable) {
  const DriverRun run =
      Drive("--benchmarks=fillrandom,stats --settle_after --num=60000" + kSmallTree);
  const LsmStats& lsm = *run.results[0].lsm;
  ASSERT_GE(lsm.levels.size(), 3);
  int64_t written = 0;
  for (const LevelStats& level : lsm.levels) {
    const std::map<std::string, double> row = StatsRow(run.out, level.level);
    EXPECT_EQ(level.files, row.at("Files")) << level.level;
    EXPECT_EQ(level.jobs, row.at("Comp(cnt)")) << level.level;
    EXPECT_NEAR(*level.seconds, row.at("Comp(sec)"), 0.0051);
    EXPECT_NEAR(*level.cpu_seconds, row.at("CompMergeCPU(sec)"), 0.0051);
    if (level.jobs > 0) {
      EXPECT_NEAR(*level.write_bytes / 0x1p20 / *level.seconds, row.at("Wr(MB/s)"), 0.3);
      EXPECT_NEAR(*level.read_bytes / 0x1p20 / *level.seconds, row.at("Rd(MB/s)"), 0.3);
    }
    written += *level.write_bytes;
  }
  EXPECT_EQ(written, *lsm.flush_bytes + *lsm.compaction_bytes);
  EXPECT_NEAR(static_cast<double>(written) / *lsm.flush_bytes, StatsRow(run.out, "Sum").at("W-Amp"),
              0.051);
  EXPECT_DOUBLE_EQ(*lsm.w_amp, static_cast<double>(written) / *lsm.ingest_bytes);
}

TEST_F(Lsm, FiguresCoverOneBenchmarkAlone) {
  const DriverRun run = Drive(
      "--benchmarks=fillrandom,readrandom --settle_after --num=20000 --reads=100" + kSmallTree);
  const LsmStats& lsm = *run.results[1].lsm;
  EXPECT_EQ(lsm.flush_bytes, 0);
  EXPECT_EQ(lsm.ingest_bytes, 0);
  EXPECT_EQ(lsm.w_amp, std::nullopt);
}

TEST_F(Lsm, NoJobFallsBetweenTwoBenchmarks) {
  const DriverRun run = Drive(
      "--benchmarks=fillrandom,overwrite,overwrite,overwrite,overwrite,overwrite,flush,"
      "waitforcompaction,stats --num=4000" +
      kSmallTree);
  int64_t jobs = 0;
  for (const Result& result : run.results) {
    for (const LevelStats& level : result.lsm->levels) jobs += *level.jobs;
  }
  EXPECT_EQ(jobs, StatsRow(run.out, "Sum").at("Comp(cnt)"));
}

TEST_F(Lsm, CompactionsIntoL0AreNoFlushes) {
  const LsmStats lsm =
      *Drive(
           "--benchmarks=fillrandom --settle_after --num=30000 --compaction_style=1 --num_levels=1 "
           "--compression_type=none --value_size=400" +
           kSmallTree)
           .results[0]
           .lsm;
  EXPECT_NEAR(static_cast<double>(*lsm.flush_bytes) / *lsm.ingest_bytes, 1.0, 0.05);
  EXPECT_GT(lsm.compaction_bytes, lsm.flush_bytes);
}

TEST_F(Lsm, StallsAreCountedByCauseAndPrintedForTheScript) {
  const DriverRun run = Drive(
      "--benchmarks=fillrandom,stats --num=15000 --level0_file_num_compaction_trigger=2 "
      "--level0_slowdown_writes_trigger=2" +
      kSmallTree);
  const LsmStats& lsm = *run.results[0].lsm;
  EXPECT_GT(lsm.stall_causes.at("l0-file-count-limit-delays"), 0);
  EXPECT_GT(lsm.stall_seconds, 0);
  EXPECT_THAT(run.out, testing::ContainsRegex("\nStalls.count.: [1-9][0-9]* level0_slowdown,"));
}

TEST_F(Lsm, TimeStoppedForAFlushIsPartOfTheBenchmarksTime) {
  const DriverRun run = Drive(
      "--benchmarks=fillseq --num=5000 --value_size=2000 --disable_wal --compression_type=zstd" +
      kSmallTree);
  const LsmStats& lsm = *run.results[0].lsm;
  ASSERT_GT(lsm.stall_causes.at("memtable-limit-stops"), 0);
  EXPECT_GT(lsm.stall_seconds, 0);
  EXPECT_LE(lsm.stall_seconds, lsm.seconds);
  for (const TimelinePoint& interval : run.intervals)
    EXPECT_LE(interval.stall_seconds, lsm.seconds);
}

TEST_F(Lsm, LevelsShowTheCodecThatTheirFilesUse) {
  const LsmStats moved = *Drive(
                              "--benchmarks=fillseq --settle_after --num=100000 "
                              "--min_level_to_compress=2 --level_compaction_dynamic_level_bytes "
                              "--write_buffer_size=1MiB")
                              .results[0]
                              .lsm;
  EXPECT_EQ(moved.levels.back().level, "L6");
  EXPECT_THAT(moved.levels.back().codec_bytes, testing::ElementsAre(testing::Key("none")));
  const LsmStats flushed =
      *Drive("--benchmarks=fillseq --settle_after --num=1000 --compression_per_level=lz4:none")
           .results[0]
           .lsm;
  EXPECT_THAT(flushed.levels[0].codec_bytes, testing::ElementsAre(testing::Key("lz4")));
}

TEST_F(Lsm, WalBytesAreThoseStored) {
  if (!driver::ReleaseHas(703)) GTEST_SKIP() << "no WAL compression";
  for (const std::string codec : {"none", "zstd"}) {
    const LsmStats lsm =
        *Drive("--benchmarks=fillseq --num=2000 --value_size=1000 --wal_compression=" + codec)
             .results[0]
             .lsm;
    double stored = 0;
    for (const auto& file : fs::directory_iterator(Db()))
      stored += file.path().extension() == ".log" ? file.file_size() : 0;
    EXPECT_NEAR(*lsm.wal_bytes, stored, 100) << codec;
    EXPECT_EQ(*lsm.wal_bytes < *lsm.ingest_bytes, codec == "zstd");
  }
}

TEST_F(Lsm, ChecksumsAreVerifiedOnlyWhenBlocksAreFetched) {
  Drive("--benchmarks=fillseq,flush --num=10000");
  const ReadStats cold = *Drive("--benchmarks=readrandom --num=10000").results[0].reads;
  EXPECT_NEAR(cold.checksums_verified, 300, 30);
  EXPECT_EQ(cold.data_block_hits + cold.data_block_misses, 10000);
  EXPECT_EQ(
      Drive("--benchmarks=readrandom --num=10000 --warm_cache").results[0].reads->cache_misses, 0);
  EXPECT_EQ(Drive("--benchmarks=readrandom --num=10000 --verify_checksum=0")
                .results[0]
                .reads->checksums_verified,
            0);
  EXPECT_NEAR(Drive("--benchmarks=multireadrandom --num=10000 --batch_size=10")
                  .results[0]
                  .reads->data_block_misses,
              300, 30);
}

TEST_F(Lsm, MmapThatBypassesTheCacheIsFlagged) {
  const std::string flags =
      "--benchmarks=fillseq,flush,readrandom --num=5000 --mmap_read --compression_type=";
  const Result bypass = Drive(flags + "none").results[2];
  EXPECT_EQ(bypass.reads->data_block_hits, 0);
  EXPECT_TRUE(HasWarning(bypass.warnings, "mmap-bypasses-cache"));
  EXPECT_FALSE(HasWarning(Drive(flags + "lz4").results[2].warnings, "mmap-bypasses-cache"));
}

TEST_F(Lsm, EvictedFilesAreReadFromStorage) {
  if (Execute({"stat", "-f", "-c", "%T", dir_.path()}).out == "tmpfs\n")
    GTEST_SKIP() << "no storage";
  if (!fs::exists("/proc/self/io")) GTEST_SKIP() << "the kernel does not account IO";
  Drive("--benchmarks=fillseq,flush --num=50000");
  for (const std::string mmap : {"0", "1"}) {
    const std::string flags =
        "--benchmarks=readrandom --num=50000 --reads=300 --cache_size=0 --warm_cache --mmap_read=" +
        mmap;
    const Count cached = Drive(flags).results[0].process->storage_read_bytes;
    ASSERT_TRUE(cached);
    EXPECT_GT(Drive(flags + " --evict_page_cache").results[0].process->storage_read_bytes,
              *cached + 200 * 4096);
  }
}

TEST(ScriptLines, NewLayoutsAreRepeatedInTheOldOnes) {
  EXPECT_EQ(
      driver::LinesForBenchmarkScript("Level Files Size Score Write(GB) WPreComp(GB) Wnew(GB)\n "
                                      "Sum 1/0 3.0 MB 0.1 5.0 9.0 4.0\n"
                                      "Write Stall (count): l0-file-count-limit-delays: 3, "
                                      "memtable-limit-stops: 2, total-stops: 2\n"),
      "Without the column WPreComp(GB), for benchmark.sh:\n Sum 1/0 3.0 MB 0.1 5.0 4.0\n"
      "Stalls(count): 3 level0_slowdown, 0 level0_slowdown_with_compaction, 0 level0_numfiles, "
      "0 level0_numfiles_with_compaction, 0 stop for pending_compaction_bytes, 0 slowdown for "
      "pending_compaction_bytes, 2 memtable_compaction, 0 memtable_slowdown\n");
}

TEST(CodecName, ReadsBothFormats) {
  EXPECT_EQ(driver::CodecName("NoCompression"), "none");
  EXPECT_EQ(driver::CodecName("LZ4"), "lz4");
  EXPECT_EQ(driver::CodecName("BuiltinV2;04;"), "lz4");
  EXPECT_EQ(driver::CodecName("BuiltinV2;;"), "none");
}

}  // namespace
}  // namespace rocksbench::test
