#include "driver/db/option_names.h"
#include "driver/db/release.h"
#include "driver/loop/benchmark.h"
#include "driver/modes/description.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

class Options : public DriverTest {
 protected:
  TextMap Effective(const std::string& flags) const {
    return Drive("--benchmarks=fillseq --num=10 " + flags).context.options;
  }
  std::string SavedOptionsFile(const std::string& flags) const {
    Effective(flags);
    for (const auto& file : fs::directory_iterator(Db())) {
      if (file.path().filename().string().starts_with("OPTIONS-")) return ReadFile(file.path());
    }
    return "";
  }
};

TEST_F(Options, BadInputExitsTwoBeforeAnythingIsWritten) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"histogram=true", "stray word"},
      {"--sync 0", "--sync=0"},
      {"--sync=maybe", "not 0, 1"},
      {"--key_size=1 --num=1000", "raise key_size"},
      {"--benchmarks=fillseq,readrandon", "'readrandom'"},
      {"--benchmarks=", "empty"},
      {"--cache_sise=1", "'cache_size'"},
      {"--compression_type=lz5", "'lz4'"},
      {"--num=ten", "num"},
      {"--num", "needs a value"},
      {"--threads=0", "too small"},
      {"--flagfile=x", "unknown flag"},
      {"--options=max_compaction_byte=1", "'max_compaction_bytes'"},
      {"--options=block_size=1", "braces"},
      {"--write_buffer_size=1M --options=write_buffer_size=2M", "use the flag alone"},
      {"--options_file=/nonexistent", "cannot read"},
      {"--mmap_read --use_direct_reads", "direct"},
      {"--sync --disable_wal", "drop one"},
      {"--benchmarks=mergerandom", "merge_operator=put"},
      {"--use_existing_db", "holds no database"},
      {"--perf_control=a,b", "mkfifo"},
      {"--json=/nonexistent/x", "cannot write"},
  };
  for (const auto& [flags, message] : cases) {
    const DriverRun run = Try(flags);
    EXPECT_EQ(run.status, 2) << flags;
    EXPECT_THAT(run.err, HasSubstr(message)) << flags;
    EXPECT_FALSE(fs::exists(Db())) << flags;
  }
}

TEST_F(Options, GflagsFormsWork) {
  const TextMap options = Effective(
      "-block_size 8KiB --noverify_checksum --sync=1 --sync=false --future=1 --undefok=x,future");
  EXPECT_EQ(options.at("table.block_size"), "8192");
  EXPECT_EQ(options.at("read.verify_checksums"), "false");
  EXPECT_EQ(options.at("write.sync"), "false");
}

TEST_F(Options, FlagsThatCodeAppliesShowToo) {
  const TextMap options = Effective(
      "--checksum_type=1 --bloom_bits=7 --min_level_to_compress=1 --num_levels=3 --cache_size=1MiB "
      "--options=max_compaction_bytes=12345678");
  EXPECT_EQ(options.at("table.checksum"), "kCRC32c");
  EXPECT_THAT(options.at("table.filter_policy"), testing::ContainsRegex("[Bb]loom"));
  EXPECT_EQ(options.at("compression_per_level"),
            "kNoCompression:kSnappyCompression:kSnappyCompression");
  EXPECT_EQ(options.at("cache.capacity"), "1048576");
  EXPECT_EQ(options.at("max_compaction_bytes"), "12345678");
}

TEST_F(Options, DefaultsAreTheSameOnEveryReleaseUnlessDbBenchTakesTheLibrarys) {
  const TextMap options = Effective("--threads=1");
  EXPECT_EQ(options.at("enable_pipelined_write"), "true");
  EXPECT_EQ(options.at("level_compaction_dynamic_level_bytes"), "false");
  EXPECT_EQ(options.at("compression"), "kSnappyCompression");
  EXPECT_EQ(options.at("cache.type"), "lru_cache");
  EXPECT_EQ(options.at("compaction_readahead_size"), driver::ReleaseHas(806) ? "2097152" : "0");
}

TEST_F(Options, TheCacheAliasIsResolvedAndWhatAReleaseLacksIsRefused) {
  if (driver::ReleaseHas(707)) {
    EXPECT_EQ(Effective("--cache_type=hyper_clock_cache").at("cache.type"),
              driver::ReleaseHas(1009) ? "auto_hyper_clock_cache" : "fixed_hyper_clock_cache");
  }
  const DriverRun run = Try("--num=10 --cache_type=auto_hyper_clock_cache");
  EXPECT_EQ(run.status, driver::ReleaseHas(807) ? 0 : 2);
  EXPECT_EQ(run.err.find("needs RocksDB 8.7") == std::string::npos, driver::ReleaseHas(807));
}

TEST_F(Options, GivenFlagsBeatAnOptionsFileHoweverItWasSaved) {
  const std::string clean =
      SavedOptionsFile("--write_buffer_size=1MiB --block_size=16KiB --enable_pipelined_write=0");
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : clean) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& content : {clean, windows}) {
    WriteFile(dir_ / "saved.ini", content);
    const TextMap options =
        Effective("--write_buffer_size=8388608 --options_file=" + dir_ / "saved.ini");
    EXPECT_EQ(options.at("write_buffer_size"), "8388608");
    EXPECT_EQ(options.at("table.block_size"), "16384");
    EXPECT_EQ(options.at("enable_pipelined_write"), "false");
  }
}

TEST_F(Options, WhatHadNoEffectOrWasCorrectedIsNamed) {
  const DriverRun run =
      Drive("--benchmarks=fillseq --num=10 --seek_nexts=5 --write_buffer_size=10");
  EXPECT_THAT(run.err, HasSubstr("no effect with these benchmarks and options: seek_nexts."));
  EXPECT_THAT(run.err, HasSubstr("RocksDB changed write_buffer_size from 10 to 65536"));
  EXPECT_EQ(Drive("--benchmarks=fillseq,fwdrange --num=10 --seek_nexts=5").err, "");
}

TEST_F(Options, AForeignDatabaseIsWipedOnlyOnRequest) {
  Drive("--benchmarks=fillseq --num=100");
  fs::remove(dir_ / "db/ROCKSBENCH");
  EXPECT_EQ(Try("--benchmarks=readrandom --num=100").status, 2);
  EXPECT_EQ(Try("--benchmarks=fillseq --num=10").status, 2);
  const DriverRun kept = Drive("--benchmarks=fillseq,readseq --num=500 --use_existing_db=1");
  EXPECT_THAT(kept.out, HasSubstr("skipped"));
  EXPECT_EQ(kept.results[0].ops, 100);
  WriteFile(dir_ / "db/notes.txt", "mine");
  EXPECT_EQ(Drive("--benchmarks=readseq --use_existing_db=0").results[0].ops, 0);
  EXPECT_EQ(ReadFile(dir_ / "db/notes.txt"), "mine");
}

TEST_F(Options, ARocksDbErrorExitsOneAndKeepsEarlierResults) {
  const DriverRun run =
      Try("--benchmarks=fillseq,overwrite --num=5000", {"prlimit", "--fsize=1000000"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("File too large"));
  ASSERT_EQ(run.results.size(), 1);
  EXPECT_EQ(run.results[0].ops, 5000);
}

TEST(Reference, ThePageInTheManualIsCurrent) {
  EXPECT_EQ(ReadFile(SourceDir() / "docs/flags.md"), driver::ReferencePage())
      << "Run: build/bin/rocksbench-driver --reference > docs/flags.md";
}

}  // namespace
}  // namespace rocksbench::test
