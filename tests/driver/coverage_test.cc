// The rarer benchmarks and flags, in what a comparison with db_bench does not show.
#include <rocksdb/db.h>

#include "driver/data/key_chooser.h"
#include "driver/db/release.h"
#include "support/driver_fixture.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

using Coverage = DriverTest;

TEST_F(Coverage, ASampleGivesEachColumnFamilyItsOwnValues) {
  const std::array<size_t, 3> sizes = {16, 200, 800};
  const auto each_family = [&](const auto& visit) {
    rocksdb::DBOptions options;
    options.create_if_missing = options.create_missing_column_families = true;
    std::vector<rocksdb::ColumnFamilyHandle*> families;
    std::unique_ptr<rocksdb::DB> db;
    ASSERT_TRUE(
        driver::OpenDb(options, Db(), {{"default", {}}, {"a", {}}, {"b", {}}}, families, db).ok());
    for (size_t i = 0; i < families.size(); ++i) {
      visit(*db, families[i], sizes[i]);
      ASSERT_TRUE(db->DestroyColumnFamilyHandle(families[i]).ok());
    }
  };
  each_family([](rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family, size_t size) {
    for (int key = 0; key < 50; ++key)
      ASSERT_TRUE(db.Put({}, family, std::to_string(key), std::string(size, 'v')).ok());
  });
  const std::string sample = " --use_existing_db --key_sample=" + dir_ / "sample";
  Drive("--benchmarks=samplekeys" + sample);
  EXPECT_EQ(Drive("--benchmarks=overwrite --writes=1000" + sample).results[0].lsm->keys_written,
            1000);
  each_family([](rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family, size_t size) {
    const std::unique_ptr<rocksdb::Iterator> entry(db.NewIterator({}, family));
    for (entry->SeekToFirst(); entry->Valid(); entry->Next())
      EXPECT_EQ(entry->value().size(), size);
  });
}

TEST_F(Coverage, ExistingKeysAreAllFoundAndSetTheCount) {
  const int64_t keys = *Drive("--benchmarks=fillrandom,readseq --num=1000").results[1].ops;
  const Result read =
      Drive("--benchmarks=readrandom --use_existing_db --use_existing_keys").results[0];
  EXPECT_EQ(read.ops, keys);
  EXPECT_EQ(read.found, keys);
}

TEST_F(Coverage, ADeterministicFillPutsARunInEachLevel) {
  const std::string flags =
      "--benchmarks=filluniquerandomdeterministic --num=4000 --value_size=1000 --num_levels=4 "
      "--write_buffer_size=64KiB --max_bytes_for_level_multiplier=4";
  EXPECT_THAT(Try(flags).err, HasSubstr("disable_auto_compactions=1"));
  const Result result = Drive(flags + " --disable_auto_compactions").results[0];
  EXPECT_EQ(result.ops, 4000 + 1000 + 250);
  ASSERT_EQ(result.lsm->levels.size(), 4);
  EXPECT_GT(result.lsm->levels[3].size_bytes, 3 * *result.lsm->levels[2].size_bytes);
  EXPECT_GT(result.lsm->levels[2].size_bytes, 3 * *result.lsm->levels[1].size_bytes);
  EXPECT_THAT(Try(flags + " --disable_auto_compactions --num=10").err, HasSubstr("too small"));
}

TEST_F(Coverage, ManyDatabasesEachGetEveryKeyAndAreWipedTogether) {
  const std::string flags = " --num=500 --num_multi_db=3 --wal_dir=" + dir_ / "wal";
  const DriverRun run = Drive("--benchmarks=fillseq,readseq,readwhilewriting,flush" + flags);
  EXPECT_EQ(run.results[1].ops, 1500);
  EXPECT_EQ(run.results[2].found, 500);
  EXPECT_FALSE(run.results[0].lsm);
  EXPECT_EQ(Drive("--benchmarks=readseq --use_existing_db" + flags).results[0].ops, 1500);
  EXPECT_EQ(Drive("--benchmarks=fillseq,readseq --writes=10" + flags).results[1].ops, 30);
  EXPECT_THAT(Try("--benchmarks=tpcb" + flags).err, HasSubstr("one database"));
}

TEST_F(Coverage, TimestampsKeepRisingInALaterProcess) {
  const std::string flags = " --num=500 --user_timestamp_size=8";
  EXPECT_EQ(Drive("--benchmarks=fillseq,flush,readrandom" + flags).results[2].found, 500);
  const DriverRun run =
      Drive("--benchmarks=deleteseq,compact,readseq --deletes=100 --use_existing_db" + flags);
  EXPECT_EQ(run.results[2].ops, 400);
}

TEST_F(Coverage, ABackupRestoresWholeAndSparesFoldersOfOthers) {
  const std::string copy = dir_ / "copy";
  Drive("--benchmarks=fillseq,backup,restore[-X2] --num=500 --restore_dir=" + copy);
  EXPECT_EQ(Drive("--benchmarks=readseq --use_existing_db --db=" + copy).results[0].ops, 500);
  const std::string theirs = dir_ / "theirs";
  fs::create_directory(theirs);
  WriteFile(theirs + "/notes", "mine");
  for (const std::string flags :
       {"--benchmarks=backup --backup_dir=", "--benchmarks=restore --restore_dir="})
    EXPECT_EQ(Try(flags + theirs).status, 2);
  EXPECT_EQ(ReadFile(theirs + "/notes"), "mine");
}

TEST_F(Coverage, EachCodecShrinksTheBlockAsTheRatioSays) {
  for (const std::string codec : {"snappy", "lz4", "zstd"}) {
    const DriverRun run = Drive(
        "--benchmarks=compress,uncompress --reads=10 --compression_ratio=0.25 --compression_type=" +
        codec);
    EXPECT_NEAR(run.results[0].counters.at("compressed_share"), 0.28, 0.07) << codec;
    EXPECT_EQ(run.results[1].bytes, 10 * 4096) << codec;
  }
  EXPECT_EQ(Try("--benchmarks=compress --compression_type=none").status, 2);
}

TEST_F(Coverage, AScannerIsNotReportedAsAWriter) {
  const Result result =
      Drive("--benchmarks=fillseq,readwhilescanning --num=1000 --duration=0.1").results[1];
  EXPECT_FALSE(result.writer);
  EXPECT_GT(result.counters.at("background_ops"), 0);
}

TEST_F(Coverage, ContendingTransactionsKeepTheSetsLevel) {
  for (const std::string kind : {"--transaction_db", "--optimistic_transaction_db"}) {
    const Result result = Drive(
                              "--benchmarks=randomtransaction --num=5 --writes=300 --threads=3 "
                              "--transaction_lock_timeout=1 " +
                              kind)
                              .results[0];
    EXPECT_EQ(result.ops, 900);
    EXPECT_TRUE(result.counters.contains("aborts"));
  }
}

TEST_F(Coverage, MixgraphKeepsItsSharesAndItsHotKeys) {
  const std::string flags =
      "--benchmarks=mixgraph,readseq --num=10000 --mix_get_ratio=0.5 --mix_put_ratio=0.5 "
      "--use_existing_db=0";
  const DriverRun even = Drive(flags);
  EXPECT_NEAR(even.results[0].counters.at("puts"), 5000, 200);
  // Ranks run up to (1 / a)^(1 / b), which is 100.
  const DriverRun hot = Drive(flags + " --key_dist_a=0.1 --key_dist_b=0.5");
  EXPECT_GT(even.results[1].ops, 3000);
  EXPECT_LE(hot.results[1].ops, 101);
  EXPECT_EQ(Try(flags + " --mix_get_ratio=0 --mix_put_ratio=0").status, 2);
}

RC_GTEST_PROP(Stride, EachRunIsEvenlySpacedAndInRange, (uint64_t seed)) {
  const auto stride = *rc::gen::inRange<uint64_t>(1, 20),
             length = *rc::gen::inRange<uint64_t>(1, 20);
  const uint64_t count = stride * length + *rc::gen::inRange<uint64_t>(0, 1000);
  const driver::Settings settings(TextMap{{"multiread_stride", std::to_string(stride)},
                                          {"batch_size", std::to_string(length)}});
  driver::KeyChooser chooser(settings, count, seed);
  chooser.DrawAsPointReads(settings);
  for (int run = 0; run < 10; ++run) {
    const uint64_t first = chooser.Next();
    for (uint64_t i = 1; i < length; ++i) RC_ASSERT(chooser.Next() == first + i * stride);
    RC_ASSERT(first + (length - 1) * stride < count);
  }
}

}  // namespace
}  // namespace rocksbench::test
