#include "driver/flags/flags.h"

namespace rocksbench::driver {
namespace {

constexpr double kIntMax = std::numeric_limits<int32_t>::max();
constexpr double kNoMax = std::numeric_limits<double>::infinity();

TypeOf<int64_t> Integer(double min = 0, double max = kNoMax) {
  return {{FlagType::kInteger, min, max}};
}
TypeOf<int64_t> Int32(double min = 0) { return Integer(min, kIntMax); }
TypeOf<double> Number(double min, double max) { return {{FlagType::kReal, min, max}}; }
TypeOf<std::string> OneOf(std::vector<Choice> choices) {
  return {{.kind = FlagType::kChoice, .choices = std::move(choices)}};
}
TypeOf<std::string> Numbered(std::vector<Choice> choices) {
  return {{.kind = FlagType::kChoice, .choices = std::move(choices), .numbered = true}};
}

std::vector<FlagGroup> MakeFlagGroups() {
  using namespace flag;
  using namespace trait;
  constexpr bool kWorkload = true;
  const TypeOf<bool> boolean{{FlagType::kBool}};
  const TypeOf<std::string> text{{FlagType::kText}};
  const TypeOf<double> seconds{{FlagType::kSeconds, 0, 1e9}};
  const auto fraction = Number(0, 1);
  const auto codec = OneOf({{"none", "kNoCompression"},
                            {"snappy", "kSnappyCompression"},
                            {"zlib", "kZlibCompression"},
                            {"bzip2", "kBZip2Compression"},
                            {"lz4", "kLZ4Compression"},
                            {"lz4hc", "kLZ4HCCompression"},
                            {"zstd", "kZSTD"}});
  const TypeOf<std::string> codecs{{.kind = FlagType::kChoiceList, .choices = codec.choices}};
  const auto prepopulate = Numbered({{"never", "kDisable"}, {"flush", "kFlushOnly"}});

  // clang-format off
  return {
    {"Run", {
      {kBenchmarks, text, "fillseq,readrandom", kManaged, "", "Benchmarks to run, in order, separated by commas. readrandom[-W1-X5] runs once to warm up, then five times."},
      {kDb, text, "", kManaged, "", "The database's folder. Default: one in the temporary folder."},
      {kWalDir, text, "", kRuntime, "", "The write-ahead log's folder. Default: the database's."},
      {kUseExistingDb, boolean, "", kManaged, "", "1 keeps the database and skips fills; 0 wipes it. Default: wipe only one that this program made."},
      {kThreads, Integer(1, 4096), "1", kWork, "", "Foreground threads."},
      {kDuration, seconds, "0", kWork, "", "Run timed benchmarks this long instead of for a count."},
      {kReads, Integer(-1), "-1", kWork, "", "Reads for each thread; -1 means num."},
      {kWrites, Integer(-1), "-1", kWork, "", "Writes for each thread (in all, for the fills that write each key once); -1 means num, and so does 0 for fills and overwrite."},
      {kDeletes, Integer(-1), "-1", kWork, "", "Deletes for each thread (in all, for deleteseq); -1 means num."},
      {kSeed, Integer(), "0", kWork, "", "Seed of the key sequences; 0 takes the clock."},
      {kBatchSize, Integer(1, 1e6), "1", kWork, "", "Keys in each write batch or MultiGet."},
      {kSeekNexts, Int32(), "0", kRuntime, "", "Entries to read after each seek. The range benchmarks default to 10."},
      {kReverseIterator, boolean, "0", kRuntime, "", "Step backwards after each seek."},
      {kMultireadBatched, boolean, "1", kRuntime, "", "Use the batched MultiGet; 0 takes the older vector form."},
      {kReadwritepercent, Integer(0, 100), "90", kWork, "", "Share of reads in readrandomwriterandom, in percent."},
      {kNumColumnFamilies, Integer(1, 1000), "1", kFiles, "", "Column families; a key's number picks its family."},
      {kExtraWork, Number(0, 10), "0", kRuntime, "", "Burn this share of each operation's own time after it, to plant a known slowdown."},
    }, kWorkload},
    {"Data", {
      {kNum, Integer(1), "1000000", kFiles, "", "Number of distinct keys."},
      {kKeySize, Integer(1, 65536), "16", kFiles, "", "Bytes in a key."},
      {kValueSize, Integer(0, 1 << 30), "100", kFiles, "", "Bytes in a value."},
      {kValueSizeDistributionType, OneOf({{"fixed"}, {"uniform"}, {"normal"}}), "fixed", kFiles, "", "How value sizes vary between value_size_min and value_size_max."},
      {kValueSizeMin, Integer(0, 1 << 30), "100", kFiles, "", "Smallest varying value."},
      {kValueSizeMax, Integer(0, 1 << 30), "102400", kFiles, "", "Largest varying value."},
      {kCompressionRatio, fraction, "0.5", kFiles, "", "About what share of its size a value compresses to."},
      {kKeyDistribution, OneOf({{"uniform"}, {"zipfian"}, {"latest"}, {"hotset"}}), "uniform", kWork, "", "How random keys are drawn. latest is Zipfian from the highest key down."},
      {kZipfExponent, Number(0, 10), "0.99", kWork, "", "Skew of zipfian and latest."},
      {kHotKeyFraction, fraction, "0.01", kWork, "", "Share of the keys that are in the hot set."},
      {kHotOpFraction, fraction, "0.9", kWork, "", "Share of the operations that go to the hot set."},
      {kKeySample, text, "", kManaged, "", "A file that samplekeys writes; other benchmarks then take their keys and values from it."},
    }, kWorkload},
    {"Reads and scans", {
      {kUseExistingKeys, boolean, "0", kWork, "", "Draw keys from those that the database holds, which are all read into memory first."},
      {kReadRandomExpRange, Number(0, 1000), "0", kRuntime, "", "Above 0, point reads draw rank num * exp(-r), with r uniform up to this."},
      {kMultireadStride, Integer(), "0", kRuntime, "", "Above 0, each batch_size point reads take keys this far apart."},
      {kMaxScanDistance, Integer(), "0", kRuntime, "", "Above 0, bound each seek's iterator this many keys away."},
      {kSeekMissingPrefix, boolean, "0", kRuntime, "", "Seek to prefixes that do not exist. Needs prefix_size above 8."},
      {kExplicitSnapshot, boolean, "0", kRuntime, "", "Let each thread scan from a snapshot of its own."},
      {kMultiscanSize, Integer(1, 1e6), "10", kRuntime, "", "Ranges in each multiscan. Each has seek_nexts keys, or 50."},
      {kMultiscanStride, Integer(), "100", kRuntime, "", "Keys between those ranges."},
      {kMultiscanCoalesceThreshold, Integer(), "", kRuntime, "", "Bytes between blocks that multiscan still reads together.", 1006},
      {kMultiscanMaxPrefetchSize, Integer(), "", kRuntime, "", "Most bytes that multiscan prefetches from a file.", 1006},
      {kMultiscanUseAsyncIo, boolean, "", kRuntime, "", "Let multiscan read asynchronously.", 1007},
      {kPerfLevel, Integer(0, 6), "0", kRuntime, "", "RocksDB's PerfLevel. 2 and above count every call and print the perf context, and 1 counts none. 0 counts a thin sample, for the reads figures."},
    }, kWorkload},
    {"Writes and deletes", {
      {kPrefixSize, Int32(), "0", kFormat, "", "Bytes in a key's prefix."},
      {kKeysPerPrefix, Integer(), "0", kFiles, "", "Above 0, keys start with a prefix of prefix_size bytes, which this many share."},
      {kWritesPerRangeTombstone, Integer(), "0", kFiles, "", "Above 0, delete a range after each this many writes."},
      {kRangeTombstoneWidth, Integer(), "100", kFiles, "", "Keys in such a range."},
      {kMaxNumRangeTombstones, Integer(), "0", kFiles, "", "Most ranges that a thread deletes. As in db_bench, a fill draws from this many more keys."},
      {kWritesBeforeDeleteRange, Integer(), "0", kFiles, "", "Writes before that count starts."},
      {kExpandRangeTombstones, boolean, "0", kFiles, "", "Delete each range key by key."},
      {kOverwriteProbability, fraction, "0", kWork, "", "Chance that filluniquerandom writes a recent key again."},
      {kOverwriteWindowSize, Integer(1), "1", kWork, "", "How many keys count as recent."},
      {kFinishAfterWrites, boolean, "0", kWork, "", "A background writer does exactly writes writes, even if the readers end first."},
      {kBgwriterNum, Integer(), "0", kWork, "", "Keys that a background writer draws from; 0 means num."},
      {kMergeKeys, Integer(-1), "-1", kWork, "", "Keys that mergerandom and readrandommergerandom draw from; -1 means num."},
      {kMergereadpercent, Integer(0, 100), "70", kWork, "", "Share of merges in readrandommergerandom, in percent."},
      {kDeletepercent, Integer(0, 100), "2", kWork, "", "Share of deletes in randomwithverify, in percent."},
      {kNumdistinct, Integer(1), "1000", kWork, "", "Keys that randomwithverify and randomreplacekeys use."},
      {kUseSingleDeletes, boolean, "1", kWork, "", "Let randomreplacekeys use SingleDelete."},
      {kStddev, Number(0, kNoMax), "2000", kWork, "", "Standard deviation of the key that randomreplacekeys picks."},
      {kTransactionSets, Integer(1, 9999), "2", kWork, "", "Keys that each randomtransaction changes."},
      {kTransactionSetSnapshot, boolean, "0", kRuntime, "", "Accepted for db_bench's sake: randomtransaction always takes a snapshot."},
      {kTransactionLockTimeout, Integer(), "100", kRuntime, "", "Milliseconds that randomtransaction waits for a lock."},
    }, kWorkload},
    {"Backups", {
      {kBackupDir, text, "", kManaged, "", "Where backup writes and restore reads. Default: backup, in the database's folder."},
      {kRestoreDir, text, "", kManaged, "", "Where restore writes. Default: restore, in the database's folder."},
      {kBackupRateLimit, Integer(), "0", kRuntime, "", "Bytes a second that backup reads and writes; 0 means no limit."},
      {kRestoreRateLimit, Integer(), "0", kRuntime, "", "The same for restore."},
    }, kWorkload},
    {"mixgraph", {
      {kMixGetRatio, Number(0, kNoMax), "1", kWork, "", "Weight of Gets."},
      {kMixPutRatio, Number(0, kNoMax), "0", kWork, "", "Weight of Puts."},
      {kMixSeekRatio, Number(0, kNoMax), "0", kWork, "", "Weight of scans."},
      {kKeyDistA, Number(-kNoMax, kNoMax), "0", kWork, "", "Keys are hot as a * x^b. Where either is 0, keys are uniform and the key ranges do not apply."},
      {kKeyDistB, Number(-kNoMax, kNoMax), "0", kWork, "", "That b."},
      {kKeyrangeNum, Integer(0, 1e7), "1", kWork, "", "Key ranges."},
      {kKeyrangeDistA, Number(-kNoMax, kNoMax), "0", kWork, "", "Range x is as hot as a * exp(b * x) + c * exp(d * x)."},
      {kKeyrangeDistB, Number(-kNoMax, kNoMax), "0", kWork, "", "That b."},
      {kKeyrangeDistC, Number(-kNoMax, kNoMax), "0", kWork, "", "That c."},
      {kKeyrangeDistD, Number(-kNoMax, kNoMax), "0", kWork, "", "That d."},
      {kValueTheta, Number(-kNoMax, kNoMax), "0", kWork, "", "Location of the generalised Pareto distribution of value sizes."},
      {kValueK, Number(-kNoMax, kNoMax), "0.2615", kWork, "", "Its shape."},
      {kValueSigma, Number(-kNoMax, kNoMax), "25.45", kWork, "", "Its scale."},
      {kMixMaxValueSize, Integer(1), "1024", kWork, "", "Value sizes wrap around at this."},
      {kIterTheta, Number(-kNoMax, kNoMax), "0", kRuntime, "", "Location of the generalised Pareto distribution of scan lengths."},
      {kIterK, Number(-kNoMax, kNoMax), "2.517", kRuntime, "", "Its shape."},
      {kIterSigma, Number(-kNoMax, kNoMax), "14.236", kRuntime, "", "Its scale."},
      {kMixMaxScanLen, Integer(1), "10000", kRuntime, "", "Scan lengths wrap around at this."},
    }, kWorkload},
    {"Rates that follow a sine wave", {
      {kSineWriteRate, boolean, "0", kWork, "", "Limit a fill's or overwrite's bytes a second to a * sin(b * seconds + c) + d."},
      {kSineWriteRateIntervalMilliseconds, Integer(), "10000", kWork, "", "How often that limit changes."},
      {kSineMixRate, boolean, "0", kWork, "", "Limit mixgraph's operations a second likewise."},
      {kSineMixRateIntervalMilliseconds, Integer(), "10000", kWork, "", "How often that limit changes."},
      {kSineMixRateNoise, fraction, "0", kWork, "", "Width of the noise on that limit, as a share of a."},
      {kSineA, Number(-kNoMax, kNoMax), "1", kWork, "", "The wave's a."},
      {kSineB, Number(-kNoMax, kNoMax), "1", kWork, "", "The wave's b."},
      {kSineC, Number(-kNoMax, kNoMax), "0", kWork, "", "The wave's c."},
      {kSineD, Number(-kNoMax, kNoMax), "1", kWork, "", "The wave's d."},
    }, kWorkload},
    {"Application workloads", {
      {kReplacedRows, Integer(-1), "-1", kWork, "", "Rows that l.i1 (80%) and l.i2 (20%) insert and delete, over all clients; -1 means num."},
      {kSortBufferSize, Integer(4096, 0x1p36), "67108864", kRuntime, "", "Bytes in which each client of l.x sorts a run, at 32 for each entry."},
      {kLookupApi, OneOf({{"get"}, {"multiget"}}), "get", kRuntime, "", "How the qp steps and starjoin fetch their ten rows."},
      {kSnapshotHold, seconds, "0", kWork, "", "How long snapshot holds each snapshot; 0 takes none."},
      {kConcurrencyControl, OneOf({{"pessimistic"}, {"optimistic"}}), "pessimistic", kRuntime, "", "Whether tpcb and tpcbread run on TransactionDB or OptimisticTransactionDB."},
    }, kWorkload},
    {"Pacing", {
      {kRate, Integer(), "0", kWork, "", "Offer this many operations a second in all, and time each from its scheduled start."},
      {kArrivals, OneOf({{"even"}, {"poisson"}}), "even", kRuntime, "", "How a fixed rate's operations are spaced."},
      {kBenchmarkReadRateLimit, Integer(), "0", kRuntime, "", "db_bench's form of rate: reads a second, over all threads."},
      {kBenchmarkWriteRateLimit, Integer(), "0", kWork, "", "Key and value bytes a second, over all threads of a fill, overwrite or updaterandom, or of a background writer."},
    }, kWorkload},
    {"Before and after", {
      {kWarmCache, boolean, "0", kRuntime, "", "Scan the data into the caches before a benchmark that reads. rocksbench run defaults to 1."},
      {kWarmup, seconds, "0", kRuntime, "", "Unmeasured running time before a benchmark that only reads. rocksbench run defaults to 0.05."},
      {kPrivateCode, boolean, "0", kRuntime, "", "Run from this process's own copy of the code, so that luck in where it lies differs from run to run. rocksbench run defaults to 1 when arms differ in release or env."},
      {kEvictPageCache, boolean, "0", kRuntime, "", "Keep the database's own files out of the page cache, so that reads reach storage."},
      {kSettleAfter, boolean, "0", kRuntime, "", "Flush and wait for compactions after each benchmark, and count their IO and CPU but not their time. rocksbench run defaults to 1."},
      {kWaitTimeout, seconds, "21600", kLoad, "", "Fail when compactions have not ended after this long."},
    }, kWorkload},
    {"Output", {
      {kJson, text, "", kManaged, "", "Write records to this file, as JSON Lines."},
      {kConfidenceIntervalOnly, boolean, "0", kManaged, "", "Between the repeats of a benchmark, print the mean's interval instead of the mean."},
      {kHistogram, boolean, "0", kManaged, "", "Print latency histograms. Latency is recorded either way."},
      {kStatistics, boolean, "0", kRuntime, "", "Collect RocksDB's tickers and histograms, and print them at the end."},
      {kStatsIntervalSeconds, seconds, "0", kManaged, "", "Print throughput this often."},
      {kStatsPerInterval, Int32(), "0", kManaged, "", "Above 0, print RocksDB's statistics with it."},
      {kReportIntervalSeconds, seconds, "0", kRuntime, "", "Length of interval records and of report_file's rows; 0 means one second."},
      {kReportFile, text, "", kManaged, "", "Write throughput for each interval to this CSV file."},
      {"stats_dump_period_sec", Int32(), "", kRuntime, "db.stats_dump_period_sec", "Seconds between statistics dumps in the LOG."},
      {kPerfControl, text, "", kManaged, "", "CTL,ACK: the FIFOs of perf's --control, switched on for the measured phase alone."},
    }},
    {"Each call", {
      {kSync, boolean, "0", kRuntime, "", "Sync the write-ahead log on each write."},
      {kDisableWal, boolean, "0", kRuntime, "", "Write no write-ahead log."},
      {kVerifyChecksum, boolean, "1", kRuntime, "", "Verify the checksum of each block read from a file."},
      {kAsyncIo, boolean, "0", kRuntime, "", "Let scans and MultiGet read asynchronously.", 702},
    }},
    {"Memtable and WAL", {
      {"write_buffer_size", Integer(1), "", kFiles, "write_buffer_size", "Bytes in a memtable."},
      {"max_write_buffer_number", Int32(1), "", kLoad, "max_write_buffer_number", "Most memtables held at once."},
      {"allow_concurrent_memtable_write", boolean, "1", kLoad, "db.allow_concurrent_memtable_write", "Let writers insert in parallel."},
      {"enable_pipelined_write", boolean, "1", kLoad, "db.enable_pipelined_write", "Overlap WAL and memtable writes."},
      {"memtablerep", OneOf({{"skip_list", "skip_list"}, {"vector", "vector"}}), "", kLoad, "memtable_factory", "The memtable's structure."},
      {"merge_operator", text, "", kLoad, "merge_operator", "One of RocksDB's own, such as put."},
      {"wal_compression", OneOf({{"none", "kNoCompression"}, {"zstd", "kZSTD"}}), "", kLoad, "db.wal_compression", "The write-ahead log's codec.", 701},
    }},
    {"Block cache", {
      {kCacheType, OneOf({{"lru_cache"}, {"fixed_hyper_clock_cache", "", 707}, {"auto_hyper_clock_cache", "", 807}, {"hyper_clock_cache", "", 707}}), "lru_cache", kLoad, "", "hyper_clock_cache means fixed through 10.8 and auto from 10.9."},
      {kCacheSize, Integer(), "33554432", kLoad, "", "Bytes in the block cache; 0 means none."},
      {kCacheNumshardbits, Integer(-1, 19), "-1", kLoad, "", "The cache has 2 to this power shards; -1 lets RocksDB choose."},
      {kCacheHighPriPoolRatio, fraction, "0", kLoad, "", "Share of an LRU cache kept for index and filter blocks."},
      {kCacheLowPriPoolRatio, fraction, "0", kLoad, "", "Share of an LRU cache kept for low-priority blocks.", 706},
      {"cache_index_and_filter_blocks", boolean, "0", kLoad, "table.cache_index_and_filter_blocks", "Keep index and filter blocks in the block cache."},
      {"pin_l0_filter_and_index_blocks_in_cache", boolean, "0", kLoad, "table.pin_l0_filter_and_index_blocks_in_cache", "Pin those of L0 files."},
      {"pin_top_level_index_and_filter", boolean, "0", kLoad, "table.pin_top_level_index_and_filter", "Pin the top level of partitioned ones."},
      {"prepopulate_block_cache", prepopulate, "", kLoad, "table.prepopulate_block_cache", "Put flushed blocks in the cache."},
    }},
    {"Table files", {
      {kBlockSize, Integer(1, kIntMax), "", kFormat, "table.block_size", "Bytes in a data block, before compression."},
      {kBloomBits, Number(-1, 100), "", kFormat, "", "Bloom filter bits for each key; 0 means no filter."},
      {"checksum_type", Numbered({{"none", "kNoChecksum"}, {"crc32c", "kCRC32c"}, {"xxhash", "kxxHash"}, {"xxhash64", "kxxHash64"}, {"xxh3", "kXXH3"}}), "", kFormat, "table.checksum", "The blocks' checksum."},
      {"format_version", Int32(), "", kFormat, "table.format_version", "The table format. Every supported release reads 5."},
      {"index_shortening_mode", Numbered({{"none", "kNoShortening"}, {"separators", "kShortenSeparators"}, {"successor", "kShortenSeparatorsAndSuccessor"}}), "successor", kFormat, "table.index_shortening", "How index keys are shortened."},
      {kPartitionIndexAndFilters, boolean, "", kFormat, "table.partition_filters", "Use two-level indexes and filters."},
      {"metadata_block_size", Integer(1), "", kFormat, "table.metadata_block_size", "Bytes in a partition of those."},
      {"compression_type", codec, "snappy", kFormat, "compression", "The codec."},
      {kCompressionPerLevel, codecs, "", kFormat, "compression_per_level", "A codec for each level, separated by colons; the last serves the rest. Replaces compression_type."},
      {kMinLevelToCompress, Integer(-1, 1000), "-1", kFormat, "", "Leave lower-numbered levels uncompressed."},
      {"bottommost_compression", codec, "", kFormat, "bottommost_compression", "The last level's codec."},
      {"compression_max_dict_bytes", Int32(), "", kFormat, "compression_opts.max_dict_bytes", "Bytes in a compression dictionary."},
    }},
    {"File access", {
      {"mmap_read", boolean, "", kLoad, "db.allow_mmap_reads", "Read table files through mmap instead of pread."},
      {"use_direct_reads", boolean, "", kLoad, "db.use_direct_reads", "Read with O_DIRECT."},
      {"use_direct_io_for_flush_and_compaction", boolean, "", kLoad, "db.use_direct_io_for_flush_and_compaction", "Flush and compact with O_DIRECT."},
      {"bytes_per_sync", Integer(), "", kLoad, "db.bytes_per_sync", "Start writeback after this many bytes of a table file."},
      {"compaction_readahead_size", Integer(), "", kLoad, "db.compaction_readahead_size", "Bytes that compactions read ahead."},
      {"open_files", Int32(-1), "", kLoad, "db.max_open_files", "Most open files; -1 means all."},
      {"table_cache_numshardbits", Integer(0, 19), "4", kLoad, "db.table_cache_numshardbits", "Shard bits of the cache of open files."},
      {"delete_obsolete_files_period_micros", Integer(), "0", kLoad, "db.delete_obsolete_files_period_micros", "Microseconds between full scans for obsolete files."},
    }},
    {"Compaction", {
      {"compaction_style", Numbered({{"leveled", "kCompactionStyleLevel"}, {"universal", "kCompactionStyleUniversal"}}), "", kFiles, "compaction_style", "The compaction style."},
      {"num_levels", Integer(1, 1000), "7", kFiles, "num_levels", "Levels in the tree."},
      {"target_file_size_base", Integer(1), "", kFiles, "target_file_size_base", "Bytes in a table file."},
      {"max_bytes_for_level_base", Integer(1), "", kFiles, "max_bytes_for_level_base", "Bytes in the base level."},
      {"max_bytes_for_level_multiplier", Number(1, 1e6), "10", kFiles, "max_bytes_for_level_multiplier", "Growth from level to level."},
      {"level_compaction_dynamic_level_bytes", boolean, "0", kFiles, "level_compaction_dynamic_level_bytes", "Size the levels from the last one up."},
      {"level0_file_num_compaction_trigger", Int32(-1), "", kFiles, "level0_file_num_compaction_trigger", "L0 files that start a compaction."},
      {"level0_slowdown_writes_trigger", Int32(-1), "", kLoad, "level0_slowdown_writes_trigger", "L0 files that slow writes."},
      {"level0_stop_writes_trigger", Int32(-1), "", kLoad, "level0_stop_writes_trigger", "L0 files that stop writes."},
      {"soft_pending_compaction_bytes_limit", Integer(), "68719476736", kLoad, "soft_pending_compaction_bytes_limit", "Compaction debt that slows writes."},
      {"hard_pending_compaction_bytes_limit", Integer(), "137438953472", kLoad, "hard_pending_compaction_bytes_limit", "Compaction debt that stops writes."},
      {"delayed_write_rate", Integer(), "8388608", kLoad, "db.delayed_write_rate", "Bytes a second while writes are slowed."},
      {"max_background_jobs", Integer(1, 4096), "", kLoad, "db.max_background_jobs", "Flushes and compactions at once."},
      {"max_background_flushes", Integer(-1, 4096), "", kLoad, "db.max_background_flushes", "Flushes at once."},
      {"max_background_compactions", Integer(-1, 4096), "", kLoad, "db.max_background_compactions", "Compactions at once."},
      {"subcompactions", Integer(1, 4096), "1", kLoad, "db.max_subcompactions", "Threads in one compaction."},
      {"disable_auto_compactions", boolean, "", kFiles, "disable_auto_compactions", "Compact only on request."},
    }},
    {"Universal compaction", {
      {"universal_min_merge_width", Int32(), "", kFiles, "compaction_options_universal.min_merge_width", "Fewest runs in a merge; 0 keeps the default."},
      {"universal_max_merge_width", Int32(), "", kFiles, "compaction_options_universal.max_merge_width", "Most runs in a merge; 0 keeps the default."},
      {"universal_size_ratio", Int32(), "", kFiles, "compaction_options_universal.size_ratio", "Slack when comparing run sizes, in percent; 0 keeps the default."},
      {"universal_max_size_amplification_percent", Int32(), "", kFiles, "compaction_options_universal.max_size_amplification_percent", "Extra space allowed, in percent; 0 keeps the default."},
      {"universal_compression_size_percent", Integer(-1, 100), "", kFiles, "compaction_options_universal.compression_size_percent", "Share of the data to compress, in percent; -1 means all."},
      {"universal_allow_trivial_move", boolean, "", kFiles, "compaction_options_universal.allow_trivial_move", "Move files that do not overlap."},
    }},
    {"Blob files", {
      {"enable_blob_files", boolean, "", kFormat, "enable_blob_files", "Keep large values in blob files."},
      {"min_blob_size", Integer(), "", kFormat, "min_blob_size", "Smallest value that goes there."},
      {"blob_file_size", Integer(1), "", kFormat, "blob_file_size", "Bytes in a blob file."},
      {"blob_compression_type", codec, "", kFormat, "blob_compression_type", "The blobs' codec."},
      {"enable_blob_garbage_collection", boolean, "", kFormat, "enable_blob_garbage_collection", "Rewrite old blobs during compaction."},
      {"blob_garbage_collection_age_cutoff", fraction, "", kFormat, "blob_garbage_collection_age_cutoff", "Share of the blob files that count as old."},
      {"blob_garbage_collection_force_threshold", fraction, "", kFormat, "blob_garbage_collection_force_threshold", "Share of garbage that forces a compaction."},
      {"blob_file_starting_level", Int32(), "", kFormat, "blob_file_starting_level", "First level that writes blobs.", 704},
      {kUseBlobCache, boolean, "0", kLoad, "", "Cache blobs.", 704},
      {kUseSharedBlockAndBlobCache, boolean, "1", kLoad, "", "Cache them in the block cache.", 704},
      {kBlobCacheSize, Integer(1), "8388608", kLoad, "", "Bytes in a separate blob cache.", 704},
      {kBlobCacheNumshardbits, Integer(-1, 19), "6", kLoad, "", "Its shard bits.", 704},
      {"prepopulate_blob_cache", prepopulate, "", kLoad, "prepopulate_blob_cache", "Put flushed blobs in the cache.", 706},
    }},
    {"Other options", {
      {kOptionsFile, text, "", kFiles, "", "Start from this OPTIONS file instead of the defaults here. Flags that are given win over it."},
      {kOptions, text, "", kFormat, "", "RocksDB's own option string, for whatever has no flag: max_compaction_bytes=1G;block_based_table_factory={block_restart_interval=8}"},
    }},
  };
  // clang-format on
}

}  // namespace

const std::vector<FlagGroup>& FlagGroups() {
  static const std::vector<FlagGroup> groups = MakeFlagGroups();
  return groups;
}

}  // namespace rocksbench::driver
