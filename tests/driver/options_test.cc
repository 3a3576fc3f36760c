#include <fmt/format.h>
#include <rocksdb/table.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>

#include "driver/db/library_options.h"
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
  fs::path NewestOptionsFile() const {
    fs::path newest;
    for (const auto& file : fs::directory_iterator(Db())) {
      if (file.path().filename().string().starts_with("OPTIONS-"))
        newest = std::max(newest, file.path());
    }
    return newest;
  }
  std::string SavedOptionsFile(const std::string& flags) const {
    Effective(flags);
    return ReadFile(NewestOptionsFile());
  }
};

TEST_F(Options, LibraryDefaultsAreThoseOfAnApplication) {
  {
    rocksdb::Options plain;
    plain.create_if_missing = true;
    std::unique_ptr<rocksdb::DB> db;
    std::vector<rocksdb::ColumnFamilyHandle*> handles;
    ASSERT_TRUE(driver::OpenDb(plain, dir_ / "plain", {{"default", plain}}, handles, db).ok());
    const TextMap ours = Effective("--defaults=library");
    for (const auto& [name, value] : driver::NamedOptions(db->GetOptions())) {
      if (name == "create_missing_column_families") continue;
      EXPECT_EQ(ours.at(name), value) << name;
    }
    const auto* table =
        db->GetOptions().table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
    for (const auto& [name, value] : driver::CacheOptions(*table->block_cache))
      EXPECT_EQ(ours.at("cache." + name), value) << name;
    for (rocksdb::ColumnFamilyHandle* handle : handles)
      EXPECT_TRUE(db->DestroyColumnFamilyHandle(handle).ok());
  }
  EXPECT_EQ(Effective("--defaults=db_bench").at("enable_pipelined_write"), "true");
  const TextMap given = Effective("--defaults=library --enable_pipelined_write --cache_size=5M");
  EXPECT_EQ(given.at("enable_pipelined_write"), "true");
  EXPECT_EQ(given.at("cache.capacity"), "5000000");
}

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
      {"--compression_type=lz4 --compression=none", "give only one"},
      {"--wal_recovery_mode=sometimes", "wal_recovery_mode: RocksDB"},
      {"--atomic_flush=2", "not 0, 1"},
      {"--unordered_write", "pipelined"},
      {"--cf.defualt.block_size=1k", "'default'"},
      {"--cf.default.blok_size=1k", "'block_size'"},
      {"--cf.block_size=1k", "cf.NAME.FLAG"},
      {"--cf.default.max_open_files=100", "one column family"},
      {"--memtablerep=prefix_hash", "set prefix_size"},
      {"--use_cuckoo_table", "mmap_read=1"},
      {"--prefix_size=17", "key_size"},
      {"--use_blob_db", "use_blob_db: this flag is refused. Stacked BlobDB"},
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

TEST_F(Options, RocksDbsOwnNamesAreFlagsAndBeatDbBenchsDefaults) {
  const TextMap options = Effective(
      "--compression=none --max_sequential_skip_in_iterations=3 --block_size_deviation=5 "
      "--atomic_flush=0 "
      "--compaction_options_fifo.max_table_files_size=1MiB "
      "--wal_recovery_mode=kAbsoluteConsistency "
      "--metadata_cache_options.partition_pinning=kAll --partition_index "
      "--partition_index_and_filters=0");
  EXPECT_EQ(options.at("compression"), "kNoCompression");
  EXPECT_EQ(options.at("max_sequential_skip_in_iterations"), "3");
  EXPECT_EQ(options.at("table.block_size_deviation"), "5");
  EXPECT_EQ(options.at("compaction_options_fifo.max_table_files_size"), "1048576");
  EXPECT_EQ(options.at("wal_recovery_mode"), "kAbsoluteConsistency");
  EXPECT_EQ(options.at("table.metadata_cache_options.partition_pinning"), "kAll");
  EXPECT_EQ(options.at("table.index_type"), "kTwoLevelIndexSearch");
}

TEST_F(Options, AFlagForOneFamilyReachesOnlyThatOneAndIsRecorded) {
  const std::string second = "cf.column_family_name_000001.",
                    third = "cf.column_family_name_000002.";
  const DriverRun run =
      Drive(fmt::format("--benchmarks=fillseq --num=10 --num_column_families=3 "
                        "--compression_type=lz4 --{0}compression=none "
                        "--{0}compaction_options_universal.size_ratio=7 --{0}write_buffer_size=10 "
                        "--cf.default.block_size=1k",
                        second));
  const TextMap& options = run.context.options;
  EXPECT_EQ(options.at("compression"), "kLZ4Compression");
  EXPECT_EQ(options.at(second + "compression"), "kNoCompression");
  EXPECT_EQ(options.at(second + "compaction_options_universal.size_ratio"), "7");
  EXPECT_FALSE(options.contains(third + "compression"));
  EXPECT_EQ(options.at("table.block_size"), "1000");
  EXPECT_EQ(options.at(third + "table.block_size"), "4096");
  EXPECT_THAT(run.err, HasSubstr("changed " + second + "write_buffer_size from 10"));
  EXPECT_THAT(run.err, Not(HasSubstr("no effect")));
  // A database that is kept brings its own families.
  EXPECT_EQ(Drive(fmt::format("--benchmarks=levelstats --use_existing_db --{}ttl=5", third))
                .context.options.at(third + "ttl"),
            "5");
  EXPECT_EQ(Try("--benchmarks=levelstats --use_existing_db --cf.other.ttl=5").status, 2);
}

TEST_F(Options, ARateLimiterIsRecordedHoweverItWasAskedFor) {
  for (const char* flag :
       {"--rate_limiter_bytes_per_sec=5000000", "--options=rate_limiter_bytes_per_sec=5000000"})
    EXPECT_EQ(Effective(flag).at("rate_limiter_bytes_per_sec"), "5000000");
}

TEST_F(Options, AFlagThatIsLeftOutIsNamed) {
  EXPECT_THAT(Drive("--num=10 --slow_usecs=5 --noprogress_reports --use_blob_db=false").err,
              HasSubstr("progress_reports, slow_usecs, use_blob_db."));
}

TEST_F(Options, PrivateCodeIsLeftOutForNewDataButRefusedForADatabaseThatNeedsIt) {
  std::string file = SavedOptionsFile("--num_column_families=2");
  boost::replace_last(file, "leveldb.BytewiseComparator", "my.Comparator");
  boost::replace_last(file, "compaction_filter=nullptr", "compaction_filter=my.Filter");
  WriteFile(dir_ / "app.ini", file);
  const std::string flags = "--num=10 --options_file=" + dir_ / "app.ini";
  const DriverRun run = Drive(flags);
  EXPECT_EQ(run.results.back().found, 10);
  EXPECT_THAT(run.err, HasSubstr(": compaction_filter=my.Filter, comparator=my.Comparator."));
  Drive(flags + " --use_existing_db");

  WriteFile(NewestOptionsFile(), file);
  const DriverRun refused = Try(flags + " --use_existing_db");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("custom comparator (my.Comparator)"));
}

TEST_F(Options, SizingADatabaseThatCannotBeMeasuredNamesTheCause) {
  const std::string plain = SavedOptionsFile("--threads=1");
  EXPECT_EQ(Try("--size").status, 0);
  const auto with = [](const std::string& file, const char* from, const char* to) {
    return boost::replace_first_copy(file, from, to);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {with(with(plain, "rocksdb_version=", "rocksdb_version=9"), "[DBOptions]",
            "[DBOptions]\nfuture=1"),
       "this older release"},
      {with(plain, "compaction_filter_factory=nullptr",
            "compaction_filter_factory=BlobIndexCompactionFilterFactory"),
       "stacked BlobDB"},
      {with(plain, "BytewiseComparator", "BytewiseComparator.u64ts"), "carry timestamps"},
      {with(plain, "merge_operator=nullptr", "merge_operator=Mine"), "custom merge_operator"}};
  for (const auto& [file, cause] : cases) {
    WriteFile(NewestOptionsFile(), file);
    const DriverRun run = Try("--size");
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(Options, TheDefaultFolderIsPrivate) {
  const fs::path folder = dir_ / fmt::format("rocksbench-driver-{}", geteuid());
  const auto run = [&] {
    return Execute(
               {"env", "TMPDIR=" + dir_.path().string(), Program("rocksbench-driver"), "--num=10"})
        .status;
  };
  EXPECT_EQ(run(), 0);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  fs::permissions(folder, fs::perms::all);
  EXPECT_EQ(run(), 2);
  fs::permissions(folder, fs::perms::owner_all);
  // Only root can give a folder away.
  if (chown(folder.c_str(), geteuid() + 1, -1) == 0) {
    EXPECT_EQ(run(), 2);
  }

  fs::remove_all(folder);
  fs::create_directory(dir_ / "elsewhere");
  fs::create_directory_symlink(dir_ / "elsewhere", folder);
  EXPECT_EQ(run(), 2);
  EXPECT_TRUE(fs::is_empty(dir_ / "elsewhere"));
}

TEST_F(Options, DefaultsAreTheSameOnEveryReleaseUnlessDbBenchTakesTheLibrarys) {
  const TextMap options = Effective("--threads=1");
  EXPECT_EQ(options.at("enable_pipelined_write"), "true");
  EXPECT_EQ(options.at("level_compaction_dynamic_level_bytes"), "false");
  EXPECT_EQ(options.at("compression"), "kSnappyCompression");
  EXPECT_EQ(options.at("cache.type"), "lru_cache");
  EXPECT_EQ(options.at("delete_obsolete_files_period_micros"), "21600000000");
  EXPECT_EQ(options.at("compaction_readahead_size"), driver::ReleaseHas(806) ? "2097152" : "0");
}

TEST_F(Options, TheCacheAliasIsResolvedAndWhatAReleaseLacksIsRefused) {
  if (driver::ReleaseHas(707)) {
    EXPECT_EQ(Effective("--cache_type=hyper_clock_cache").at("cache.type"),
              driver::ReleaseHas(1009) ? "auto_hyper_clock_cache" : "fixed_hyper_clock_cache");
  }
  EXPECT_EQ(
      Try("--benchmarks=fillseq,flush,readrandom --num=10 --cache_type=fast_lru_cache").status,
      driver::ReleaseFeatures().fast_lru_cache ? 0 : 2);
  const DriverRun run = Try("--num=10 --cache_type=auto_hyper_clock_cache");
  EXPECT_EQ(run.status, driver::ReleaseHas(807) ? 0 : 2);
  EXPECT_EQ(!run.err.contains("needs RocksDB 8.7"), driver::ReleaseHas(807));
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
  EXPECT_THAT(Drive("--num=10 --partition_filters").err,
              HasSubstr("partition_filters from true to false"));
  EXPECT_THAT(Drive("--num=10 --disable_wal --recycle_log_file_num=2").err,
              HasSubstr("recycle_log_file_num is off"));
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
