#include "driver/db/library_defaults.h"
#include "driver/db/release.h"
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

constexpr Traits PerFamily(Traits traits) {
  traits.per_family = true;
  return traits;
}

}  // namespace

// A flag that only sets an option needs no handle: see option_flags.table.
std::vector<FlagGroup> CodedFlagGroups() {
  using namespace flag;
  using namespace trait;
  constexpr bool kWorkload = true;
  const TypeOf<bool> boolean{{FlagType::kBool}};
  const TypeOf<std::string> text{{FlagType::kText}};
  const TypeOf<double> seconds{{FlagType::kSeconds, 0, 1e9}};
  const auto fraction = Number(0, 1);
  const TypeOf<std::string> codecs{{.kind = FlagType::kChoiceList, .choices = CodecChoices()}};
  const Features& has = ReleaseFeatures();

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
      {kNumMultiDb, Integer(0, 1000), "0", kFiles, "", "Above 1, use this many databases, in numbered folders under db. They share the caches."},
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
    {"mixed", {
      {kMix, text, "get=70:put=20:scan=10", kWork, "", "The weights of get, multiget, put, merge, delete, deleterange, update (read, then write), insert and scan."},
      {kAbsentFraction, fraction, "0", kRuntime, "", "Share of the keys of get and multiget that do not exist."},
      {kScanLength, Int32(), "10", kRuntime, "", "Entries that a scan reads."},
      {kScanLengthMax, Int32(), "0", kRuntime, "", "Above scan_length, lengths are uniform between the two."},
      {kColumnFamilyWeights, text, "", kWork, "", "A weight for each column family, separated by colons. Default: as its share of the keys."},
    }, kWorkload},
    {"replay", {
      {kTraceFile, text, "", kRuntime, "", "A trace that DB::StartTrace wrote. The driver writes none."},
      {kTraceReplayFastForward, Number(0, kNoMax), "1", kRuntime, "", "Keep the trace's own times, this many times faster; 0 means full speed. rocksbench run defaults to 0."},
      {kTraceReplayThreads, Integer(1, 4096), "1", kRuntime, "", "db_bench's form of threads for replay; the larger of the two counts."},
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
      {kStatsIntervalSeconds, seconds, "0", kManaged, "", "Print throughput this often."},
      {kStatsPerInterval, Int32(), "0", kManaged, "", "Above 0, print RocksDB's statistics with it."},
      {kReportIntervalSeconds, seconds, "0", kRuntime, "", "Length of interval records and of report_file's rows; 0 means one second."},
      {kReportFile, text, "", kManaged, "", "Write throughput for each interval to this CSV file."},
      {kPerfControl, text, "", kManaged, "", "CTL,ACK: the FIFOs of perf's --control, switched on for the measured phase alone."},
    }},
    {"Each read", {
      {kVerifyChecksum, boolean, "1", kRuntime, "verify_checksums", "Verify the checksum of each block read from a file."},
      {kAsyncIo, boolean, "0", kRuntime, "async_io", "Let scans and MultiGet read asynchronously. Needs a library with io_uring.", 702},
      {kIoUringEnabled, boolean, "1", kRuntime, "", "Let a library with io_uring use it."},
    }},
    {"Each write", {
      {kSync, boolean, "0", kRuntime, "sync", "Sync the write-ahead log on each write."},
      {kDisableWal, boolean, "0", kRuntime, "disableWAL", "Write no write-ahead log."},
    }},
    {"Memtable", {
      {kMemtablerep, OneOf({{"skip_list", "SkipListFactory"}, {"vector", "VectorRepFactory"}, {"prefix_hash", "HashSkipListRepFactory"}, {"hash_linkedlist", "HashLinkListRepFactory"}}), "", kFiles, "memtable_factory", "The memtable's structure. The hashed ones need prefix_size."},
      {kHashBucketCount, Integer(1), "1048576", PerFamily(kFiles), "", "Buckets in a hashed memtable."},
      {kSkipListLookahead, Int32(), "0", PerFamily(kLoad), "", "Steps that a skip list's seek tries before it searches."},
      {kDbWriteBufferSize, Integer(), "0", kFiles, "", "Bytes in all memtables together, charged to the block cache as in db_bench; 0 means no limit."},
      {kCostWriteBufferToCache, boolean, "0", kLoad, "", "Charge memtables to the block cache."},
    }},
    {"Block cache", {
      {kCacheType, OneOf({{"lru_cache"}, {"fixed_hyper_clock_cache", "", 707, has.hyper_clock_cache}, {"auto_hyper_clock_cache", "", 807, has.auto_hyper_clock_cache}, {"hyper_clock_cache", "", 707, has.hyper_clock_cache}, {"fast_lru_cache", "", 0, has.fast_lru_cache}, {"newest"}}), "lru_cache", kLoad, "", "hyper_clock_cache means fixed through 10.8 and auto from 10.9. Only some 7.x releases have fast_lru_cache. newest means the last of lru, fixed and auto that the release has."},
      {kCacheSize, Integer(-1), "33554432", kLoad, "", "Bytes in the block cache; 0 or -1 means none."},
      {kCacheNumshardbits, Integer(-1, 19), "-1", kLoad, "", "The cache has 2 to this power shards; -1 lets RocksDB choose."},
      {kCacheHighPriPoolRatio, fraction, "0", kLoad, "", "Share of an LRU cache kept for index and filter blocks."},
      {kCacheLowPriPoolRatio, fraction, "0", kLoad, "", "Share of an LRU cache kept for low-priority blocks.", 706, has.low_priority_pool},
      {kSimcacheSize, Integer(-1), "-1", kRuntime, "", "Also count the hits that a cache of this many bytes would have, for statistics."},
      {kChargeCompressionDictionaryBuildingBuffer, boolean, "0", kFiles, "", "Charge the samples for compression dictionaries to the cache.", 706, has.cache_charges},
      {kChargeFilterConstruction, boolean, "0", kFiles, "", "Charge filters that are being built to it.", 706, has.cache_charges},
      {kChargeTableReader, boolean, "0", kLoad, "", "Charge open table files to it.", 706, has.cache_charges},
      {kChargeFileMetadata, boolean, "0", kLoad, "", "Charge the files' metadata to it.", 706, has.cache_charges},
      {kChargeBlobCache, boolean, "0", kLoad, "", "Charge a separate blob cache to it.", 706, has.cache_charges},
    }},
    {"Other caches", {
      {kRowCacheSize, Integer(), "0", kRuntime, "", "Bytes in a cache of single rows; 0 means none."},
      {kCompressedCacheSize, Integer(-1), "-1", kRuntime, "", "Bytes in the cache of compressed blocks, which has no effect from RocksDB 8.0."},
      {kUseCompressedSecondaryCache, boolean, "0", kRuntime, "", "Keep blocks that the block cache evicts, compressed.", 702, has.secondary_cache},
      {kCompressedSecondaryCacheSize, Integer(), "33554432", kRuntime, "", "Bytes in that secondary cache."},
      {kCompressedSecondaryCacheNumshardbits, Integer(-1, 19), "6", kRuntime, "", "Its shard bits."},
      {kCompressedSecondaryCacheHighPriPoolRatio, fraction, "0", kRuntime, "", "Its share for high-priority blocks."},
      {kCompressedSecondaryCacheLowPriPoolRatio, fraction, "0", kRuntime, "", "Its share for low-priority blocks."},
      {kCompressedSecondaryCacheCompressionType, OneOf(CodecChoices()), "lz4", kRuntime, "", "Its codec."},
      {kCompressedSecondaryCacheCompressionLevel, Int32(-kIntMax), "", kRuntime, "", "That codec's level, where the release takes one.", 0, has.secondary_cache_level},
      {kCompressedSecondaryCacheCompressFormatVersion, Integer(1, 2), "", kRuntime, "", "Its format, where the release has two.", 0, has.secondary_cache_format_version},
      {kUseTieredCache, boolean, "0", kRuntime, "", "Let it and the block cache share one budget.", 807, has.tiered_cache},
      {kUseTieredVolatileCache, boolean, "0", kRuntime, "", "An older name of use_tiered_cache.", 807, has.tiered_cache},
      {kTieredAdmPolicy, OneOf({{"auto"}, {"placeholder"}, {"allow_cache_hits"}, {"three_queue"}, {"allow_all"}}), "auto", kRuntime, "", "Which blocks the second tier admits.", 807, has.tiered_cache},
      {kUseBlobCache, boolean, "0", kLoad, "", "Cache blobs.", 704, has.blob_cache},
      {kUseSharedBlockAndBlobCache, boolean, "1", kLoad, "", "Cache them in the block cache.", 704, has.blob_cache},
      {kBlobCacheSize, Integer(1), "8388608", kLoad, "", "Bytes in a separate blob cache.", 704, has.blob_cache},
      {kBlobCacheNumshardbits, Integer(-1, 19), "6", kLoad, "", "Its shard bits.", 704, has.blob_cache},
    }},
    {"Table files", {
      {kBlockSize, Int32(1), "", kFormat, "block_size", "Bytes in a data block, before compression."},
      {kUsePlainTable, boolean, "0", PerFamily(kFormat), "", "Write plain tables, which have no blocks. Needs prefix_size."},
      {kUseCuckooTable, boolean, "0", PerFamily(kFormat), "", "Write cuckoo hash tables. Needs mmap_read."},
      {kCuckooHashRatio, Number(0.01, 1), "0.9", PerFamily(kFormat), "", "How full those are."},
      {kIdentityAsFirstHash, boolean, "0", PerFamily(kFormat), "", "Take a key of 8 bytes as its own first hash in them."},
    }},
    {"Indexes and filters", {
      {kBloomBits, Number(-1, 100), "", PerFamily(kFormat), "", "Filter bits for each key; 0 means no filter."},
      {kUseRibbonFilter, boolean, "0", PerFamily(kFormat), "", "Build Ribbon filters as selective as Bloom filters of bloom_bits."},
      {kPrefixSize, Integer(0, 65536), "0", kFormat, "prefix_extractor=fixed:{}/nullptr", "Bytes in a key's prefix, which filters and hashes then use; 0 means none."},
    }},
    {"Compression", {
      {kCompressionPerLevel, codecs, "", kFormat, "compression_per_level", "A codec for each level, separated by colons; the last serves the rest. Replaces compression_type."},
      {kMinLevelToCompress, Integer(-1, 1000), "-1", PerFamily(kFormat), "", "Leave lower-numbered levels uncompressed."},
    }},
    {"Rate limiter", {
      {kRateLimiterBytesPerSec, Integer(), "0", kLoad, "", "Bytes a second that flushes and compactions may write; 0 means no limit."},
      {kRateLimiterRefillPeriodUs, Integer(1, 1e9), "100000", kLoad, "", "Microseconds between refills."},
      {kRateLimiterAutoTuned, boolean, "0", kLoad, "", "Follow the demand, up to that rate."},
      {kRateLimiterSingleBurstBytes, Integer(), "0", kLoad, "", "Most bytes in one request; 0 means one refill's.", 901, has.rate_limiter_burst},
      {kRateLimitBgReads, boolean, "0", kLoad, "", "Limit their reads in place of their writes."},
    }},
    {"Compaction", {
      {kUseKeepFilter, boolean, "0", PerFamily(kLoad), "", "Pass each entry through a compaction filter that keeps it."},
    }},
    {"Background threads", {
      {kNumHighPriThreads, Integer(0, 4096), "0", kLoad, "", "Least threads in the pool for flushes."},
      {kNumLowPriThreads, Integer(0, 4096), "0", kLoad, "", "Least threads in the pool for compactions."},
      {kNumBottomPriThreads, Integer(0, 4096), "0", kLoad, "", "Threads in the pool for compactions into the last level."},
      {kEnableIoPrio, boolean, "0", kRuntime, "", "Lower the IO priority of flushes and compactions."},
      {kEnableCpuPrio, boolean, "0", kRuntime, "", "Lower their CPU priority."},
    }},
    {"LOG and statistics", {
      {kStatistics, boolean, "0", kRuntime, "", "Collect RocksDB's tickers and histograms, and print them at the end."},
      {kStatsLevel, Numbered({{"none"}, {"tickers"}, {"except_timers"}, {"except_detailed_timers"}, {"except_mutex_time"}, {"all"}}), "except_detailed_timers", kRuntime, "", "How much statistics collects."},
    }},
    {"Ways of opening", {
      {kReadonly, boolean, "0", kRuntime, "", "Open an existing database for reading only."},
      {kTransactionDb, boolean, "0", kRuntime, "", "Open a TransactionDB, whose writes lock their keys."},
      {kOptimisticTransactionDb, boolean, "0", kRuntime, "", "Open an OptimisticTransactionDB."},
    }},
    {"Other options", {
      {kDefaults, OneOf({{"db_bench"}, {"library"}}), "db_bench", kFiles, "", "library leaves each option that nothing sets, and the block cache, as the release has them for an application, in place of the defaults here."},
      {kOptionsFile, text, "", kFiles, "", "Start from this OPTIONS file instead of the defaults here. Flags that are given win over it."},
      {kOptions, text, "", kFormat, "", "RocksDB's own option string, for all column families: max_compaction_bytes=1G;block_based_table_factory={block_restart_interval=8}"},
    }},
  };
  // clang-format on
}

}  // namespace rocksbench::driver
