#include <fmt/format.h>

#include "driver/db/release.h"
#include "driver/db/store.h"
#include "support/driver_fixture.h"

extern "C" bool RocksDbIOUringEnable();

// That the objects which flags ask for take part in the work.
namespace rocksbench::test {
namespace {

class OptionObjects : public DriverTest {
 protected:
  int64_t Ticker(const std::string& name, const std::string& flags) const {
    const std::string out = Drive("--statistics --num=2000 " + flags).out;
    const std::string label = fmt::format("\nrocksdb.{} COUNT : ", name);
    return std::stoll(out.substr(out.find(label) + label.size()));
  }
  const std::string reads_ = "--benchmarks=fillseq,flush,readrandom ";
};

TEST_F(OptionObjects, SeeksUseThePrefixFilterUnlessTotalOrderIsAskedFor) {
  const std::string checks =
      driver::ReleaseHas(803) ? "non.last.level.seek.filter.match" : "bloom.filter.prefix.checked";
  for (const char* prefix : {"--prefix_size=8", "--options=prefix_extractor=fixed:8"}) {
    const std::string seeks =
        fmt::format("--benchmarks=fillseq,flush,seekrandom --bloom_bits=10 {}", prefix);
    EXPECT_GE(Ticker(checks, seeks), 2000);
    EXPECT_EQ(Ticker(checks, seeks + " --total_order_seek"), 0);
  }
}

TEST_F(OptionObjects, CachesServeReads) {
  EXPECT_GT(Ticker("row.cache.hit", reads_ + "--row_cache_size=1M"), 500);
  EXPECT_GT(
      Ticker("secondary.cache.hits",
             reads_ + "--cache_size=16k --cache_numshardbits=0 --use_compressed_secondary_cache"),
      500);
  EXPECT_EQ(Ticker("block.cache.hit", reads_ + "--fill_cache=0"), 0);
  EXPECT_EQ(Ticker("block.cache.hit", reads_ + "--cache_size=-1"), 0);
  EXPECT_EQ(Ticker("number.keys.read", reads_ + "--stats_level=0"), 0);
  EXPECT_EQ(Ticker("number.keys.read", reads_ + "--stats_level=1"), 2000);
}

TEST_F(OptionObjects, EachMemtableAndTableFormatFindsEveryKey) {
  for (const char* flags :
       {"--memtablerep=prefix_hash", "--memtablerep=hash_linkedlist", "--use_plain_table",
        "--use_cuckoo_table --mmap_read", "--use_hash_search",
        "--bloom_bits=9.5 --use_ribbon_filter", "--transaction_db", "--optimistic_transaction_db",
        "--compaction_style=2 --fifo_compaction_max_table_files_size_mb=10"}) {
    const DriverRun run = Drive(reads_ +
                                "--num=500 --prefix_size=8 --hash_bucket_count=100 --warm_cache "
                                "--noallow_concurrent_memtable_write " +
                                flags);
    EXPECT_EQ(run.results.back().found, 500) << flags;
  }
}

TEST_F(OptionObjects, LimitsOnMemoryAndSpaceHold) {
  const std::string fill =
      "--benchmarks=fillseq,waitforcompaction,readseq --num=4000 --value_size=1k "
      "--compression_type=none";
  EXPECT_EQ(Ticker("flush.write.bytes", fill), 0);
  EXPECT_GT(Ticker("flush.write.bytes", fill + " --db_write_buffer_size=2MiB"), 1'000'000);
  const DriverRun fifo = Drive(fill +
                               " --write_buffer_size=256KiB --compaction_style=fifo "
                               "--fifo_compaction_max_table_files_size_mb=1");
  EXPECT_EQ(fifo.context.options.at("compaction_options_fifo.max_table_files_size"), "1048576");
  EXPECT_THAT(fifo.results.back().ops, testing::AllOf(testing::Gt(0), testing::Lt(1500)));
}

TEST_F(OptionObjects, ReadonlyChangesNoFile) {
  Drive("--benchmarks=fillseq --num=100");
  const auto listing = [&] {
    std::map<fs::path, uintmax_t> sizes;
    for (const auto& file : fs::directory_iterator(Db())) {
      if (!file.path().filename().string().starts_with("LOG"))
        sizes[file.path()] = file.file_size();
    }
    return sizes;
  };
  const auto before = listing();
  EXPECT_EQ(Drive("--benchmarks=fillseq,readrandom --num=100 --readonly").results.at(0).found, 100);
  EXPECT_THAT(Try("--benchmarks=overwrite --readonly").err, HasSubstr("overwrite writes"));
  EXPECT_EQ(listing(), before);
}

TEST_F(OptionObjects, AsyncIoHasIoUringOrIsRefused) {
  EXPECT_TRUE(RocksDbIOUringEnable());
  const bool linked =
      Execute({"sh", "-c", "ldd \"$0\" | grep -q liburing", Program("rocksbench-driver")}).status ==
      0;
  const DriverRun run = Try("--num=10 --async_io");
  if (!linked) {
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("without io_uring"));
  }
  EXPECT_THAT(Try("--async_io --io_uring_enabled=0").err, HasSubstr("drop one"));
  Drive("--num=10 --async_io=0");
}

// Like the clock of an arm that has been frozen for an hour.
class LaggingEnv : public rocksdb::EnvWrapper {
 public:
  LaggingEnv() : EnvWrapper(Default()) {}
  uint64_t NowMicros() override { return target()->NowMicros() - 3'600'000'000; }
};

TEST_F(OptionObjects, TimeBetweenTurnsDoesNotCountAgainstTheWaitForCompactions) {
  LaggingEnv env;
  // The limit keeps the flush running until the wait has begun.
  const driver::Store store(
      driver::Settings({{"rate_limiter_bytes_per_sec", "1M"}, {"compression_type", "none"}}), Db(),
      &env);
  ASSERT_TRUE(store.db().Put({}, "key", std::string(300'000, 'x')).ok());
  rocksdb::FlushOptions flush;
  flush.wait = false;
  ASSERT_TRUE(store.db().Flush(flush).ok());
  const auto status = driver::WaitForCompact(store.db(), 600);
  ASSERT_TRUE(status || !driver::ReleaseHas(807));
  if (!status) GTEST_SKIP() << "this release has no WaitForCompact with a timeout";
  EXPECT_EQ(status->ToString(), "OK");
  EXPECT_EQ(store.IntProperty("rocksdb.num-immutable-mem-table"), 0);
}

}  // namespace
}  // namespace rocksbench::test
