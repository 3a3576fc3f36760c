#include "driver/flags/flags.h"

namespace rocksbench::driver {
namespace {

constexpr double kIntMax = std::numeric_limits<int32_t>::max();
constexpr double kNoMax = std::numeric_limits<double>::infinity();

FlagType Integer(double min = 0, double max = kNoMax) { return {FlagType::kInteger, min, max}; }
FlagType Int32(double min = 0) { return Integer(min, kIntMax); }
FlagType Number(double min, double max) { return {FlagType::kReal, min, max}; }
FlagType OneOf(std::vector<Choice> choices) {
  return {.kind = FlagType::kChoice, .choices = std::move(choices)};
}
FlagType Numbered(std::vector<Choice> choices) {
  return {.kind = FlagType::kChoice, .choices = std::move(choices), .numbered = true};
}

std::vector<FlagGroup> MakeFlagGroups() {
  using enum Scope;
  constexpr bool kWorkload = true;
  const FlagType boolean{FlagType::kBool};
  const FlagType text{FlagType::kText};
  const FlagType seconds{FlagType::kSeconds, 0, 1e9};
  const FlagType fraction = Number(0, 1);
  const FlagType codec = OneOf({{"none", "kNoCompression"},
                                {"snappy", "kSnappyCompression"},
                                {"zlib", "kZlibCompression"},
                                {"bzip2", "kBZip2Compression"},
                                {"lz4", "kLZ4Compression"},
                                {"lz4hc", "kLZ4HCCompression"},
                                {"zstd", "kZSTD"}});
  const FlagType codecs{.kind = FlagType::kChoiceList, .choices = codec.choices};
  const FlagType prepopulate = Numbered({{"never", "kDisable"}, {"flush", "kFlushOnly"}});

  // clang-format off
  return {
    {"Run", {
      {"benchmarks", text, "fillseq,readrandom", kManaged, "", "Benchmarks to run, in order, separated by commas."},
      {"db", text, "", kManaged, "", "The database's folder. Default: one in the temporary folder."},
      {"wal_dir", text, "", kRuntime, "", "The write-ahead log's folder. Default: the database's."},
      {"use_existing_db", boolean, "", kManaged, "", "1 keeps the database and skips fills; 0 wipes it. Default: wipe only one that this program made."},
      {"threads", Integer(1, 4096), "1", kWork, "", "Foreground threads."},
      {"duration", seconds, "0", kWork, "", "Run timed benchmarks this long instead of for a count."},
      {"reads", Integer(-1), "-1", kWork, "", "Reads for each thread; -1 means num."},
      {"writes", Integer(-1), "-1", kWork, "", "Writes for each thread (in all, for fillseq and filluniquerandom); -1 means num."},
      {"deletes", Integer(-1), "-1", kWork, "", "Deletes for each thread; -1 means num."},
      {"seed", Integer(), "0", kWork, "", "Seed of the key sequences; 0 takes the clock."},
      {"batch_size", Integer(1, 1e6), "1", kWork, "", "Keys in each write batch or MultiGet."},
      {"seek_nexts", Int32(), "0", kRuntime, "", "Entries to read after each seek. The range benchmarks default to 10."},
      {"reverse_iterator", boolean, "0", kRuntime, "", "Step backwards after each seek."},
      {"multiread_batched", boolean, "1", kRuntime, "", "Use the batched MultiGet; 0 takes the older vector form."},
      {"readwritepercent", Integer(0, 100), "90", kWork, "", "Share of reads in readrandomwriterandom, in percent."},
      {"num_column_families", Integer(1, 1000), "1", kFiles, "", "Column families; a key's number picks its family."},
      {"extra_work", Number(0, 10), "0", kRuntime, "", "Burn this share of each operation's own time after it, to plant a known slowdown."},
    }, kWorkload},
    {"Data", {
      {"num", Integer(1), "1000000", kFiles, "", "Number of distinct keys."},
      {"key_size", Integer(1, 65536), "16", kFiles, "", "Bytes in a key."},
      {"value_size", Integer(0, 1 << 30), "100", kFiles, "", "Bytes in a value."},
      {"value_size_distribution_type", OneOf({{"fixed"}, {"uniform"}, {"normal"}}), "fixed", kFiles, "", "How value sizes vary between value_size_min and value_size_max."},
      {"value_size_min", Integer(0, 1 << 30), "100", kFiles, "", "Smallest varying value."},
      {"value_size_max", Integer(0, 1 << 30), "102400", kFiles, "", "Largest varying value."},
      {"compression_ratio", fraction, "0.5", kFiles, "", "About what share of its size a value compresses to."},
      {"key_distribution", OneOf({{"uniform"}, {"zipfian"}, {"latest"}, {"hotset"}}), "uniform", kWork, "", "How random keys are drawn. latest is Zipfian from the highest key down."},
      {"zipf_exponent", Number(0, 10), "0.99", kWork, "", "Skew of zipfian and latest."},
      {"hot_key_fraction", fraction, "0.01", kWork, "", "Share of the keys that are in the hot set."},
      {"hot_op_fraction", fraction, "0.9", kWork, "", "Share of the operations that go to the hot set."},
      {"key_sample", text, "", kManaged, "", "A file that samplekeys writes; other benchmarks then take their keys and values from it."},
    }, kWorkload},
    {"Application workloads", {
      {"replaced_rows", Integer(-1), "-1", kWork, "", "Rows that l.i1 (80%) and l.i2 (20%) insert and delete, over all clients; -1 means num."},
      {"sort_buffer_size", Integer(4096, 0x1p36), "67108864", kRuntime, "", "Bytes in which each client of l.x sorts a run, at 32 for each entry."},
      {"lookup_api", OneOf({{"get"}, {"multiget"}}), "get", kRuntime, "", "How the qp steps and starjoin fetch their ten rows."},
      {"snapshot_hold", seconds, "0", kWork, "", "How long snapshot holds each snapshot; 0 takes none."},
      {"concurrency_control", OneOf({{"pessimistic"}, {"optimistic"}}), "pessimistic", kRuntime, "", "Whether tpcb and tpcbread run on TransactionDB or OptimisticTransactionDB."},
    }, kWorkload},
    {"Pacing", {
      {"rate", Integer(), "0", kWork, "", "Offer this many operations a second in all, and time each from its scheduled start."},
      {"arrivals", OneOf({{"even"}, {"poisson"}}), "even", kRuntime, "", "How a fixed rate's operations are spaced."},
      {"benchmark_read_rate_limit", Integer(), "0", kRuntime, "", "db_bench's form of rate: reads a second for each thread."},
      {"benchmark_write_rate_limit", Integer(), "0", kWork, "", "Key and value bytes a second, over all writers."},
    }, kWorkload},
    {"Before and after", {
      {"warm_cache", boolean, "0", kRuntime, "", "Scan the data into the caches before a benchmark that reads. rocksbench run defaults to 1."},
      {"warmup", seconds, "0", kRuntime, "", "Unmeasured running time before a benchmark that only reads. rocksbench run defaults to 0.05."},
      {"private_code", boolean, "0", kRuntime, "", "Run from this process's own copy of the code, so that luck in where it lies differs from run to run. rocksbench run defaults to 1 when arms differ in release or env."},
      {"evict_page_cache", boolean, "0", kRuntime, "", "Keep the database's own files out of the page cache, so that reads reach storage."},
      {"settle_after", boolean, "0", kRuntime, "", "Flush and wait for compactions after each benchmark, and count their IO and CPU but not their time. rocksbench run defaults to 1."},
      {"wait_timeout", seconds, "21600", kRuntime, "", "Fail when compactions have not ended after this long."},
    }, kWorkload},
    {"Output", {
      {"json", text, "", kManaged, "", "Write records to this file, as JSON Lines."},
      {"histogram", boolean, "0", kManaged, "", "Print latency histograms. Latency is recorded either way."},
      {"statistics", boolean, "0", kRuntime, "", "Collect RocksDB's tickers and histograms, and print them at the end."},
      {"stats_interval_seconds", seconds, "0", kManaged, "", "Print throughput this often."},
      {"stats_per_interval", Int32(), "0", kManaged, "", "Above 0, print RocksDB's statistics with it."},
      {"report_interval_seconds", seconds, "0", kRuntime, "", "Length of interval records and of report_file's rows; 0 means one second."},
      {"report_file", text, "", kManaged, "", "Write throughput for each interval to this CSV file."},
      {"stats_dump_period_sec", Int32(), "", kRuntime, "db.stats_dump_period_sec", "Seconds between statistics dumps in the LOG."},
      {"perf_control", text, "", kManaged, "", "CTL,ACK: the FIFOs of perf's --control, switched on for the measured phase alone."},
    }},
    {"Each call", {
      {"sync", boolean, "0", kRuntime, "", "Sync the write-ahead log on each write."},
      {"disable_wal", boolean, "0", kRuntime, "", "Write no write-ahead log."},
      {"verify_checksum", boolean, "1", kRuntime, "", "Verify the checksum of each block read from a file."},
      {"async_io", boolean, "0", kRuntime, "", "Let scans and MultiGet read asynchronously.", 702},
    }},
    {"Memtable and WAL", {
      {"write_buffer_size", Integer(1), "", kFiles, "write_buffer_size", "Bytes in a memtable."},
      {"max_write_buffer_number", Int32(1), "", kRuntime, "max_write_buffer_number", "Most memtables held at once."},
      {"allow_concurrent_memtable_write", boolean, "1", kRuntime, "db.allow_concurrent_memtable_write", "Let writers insert in parallel."},
      {"enable_pipelined_write", boolean, "1", kRuntime, "db.enable_pipelined_write", "Overlap WAL and memtable writes."},
      {"memtablerep", OneOf({{"skip_list", "skip_list"}, {"vector", "vector"}}), "", kRuntime, "memtable_factory", "The memtable's structure."},
      {"merge_operator", text, "", kRuntime, "merge_operator", "One of RocksDB's own, such as put."},
      {"wal_compression", OneOf({{"none", "kNoCompression"}, {"zstd", "kZSTD"}}), "", kRuntime, "db.wal_compression", "The write-ahead log's codec.", 701},
    }},
    {"Block cache", {
      {"cache_type", OneOf({{"lru_cache"}, {"fixed_hyper_clock_cache", "", 707}, {"auto_hyper_clock_cache", "", 807}, {"hyper_clock_cache", "", 707}}), "lru_cache", kRuntime, "", "hyper_clock_cache means fixed through 10.8 and auto from 10.9."},
      {"cache_size", Integer(), "33554432", kRuntime, "", "Bytes in the block cache; 0 means none."},
      {"cache_numshardbits", Integer(-1, 19), "-1", kRuntime, "", "The cache has 2 to this power shards; -1 lets RocksDB choose."},
      {"cache_high_pri_pool_ratio", fraction, "0", kRuntime, "", "Share of an LRU cache kept for index and filter blocks."},
      {"cache_low_pri_pool_ratio", fraction, "0", kRuntime, "", "Share of an LRU cache kept for low-priority blocks.", 706},
      {"cache_index_and_filter_blocks", boolean, "0", kRuntime, "table.cache_index_and_filter_blocks", "Keep index and filter blocks in the block cache."},
      {"pin_l0_filter_and_index_blocks_in_cache", boolean, "0", kRuntime, "table.pin_l0_filter_and_index_blocks_in_cache", "Pin those of L0 files."},
      {"pin_top_level_index_and_filter", boolean, "0", kRuntime, "table.pin_top_level_index_and_filter", "Pin the top level of partitioned ones."},
      {"prepopulate_block_cache", prepopulate, "", kRuntime, "table.prepopulate_block_cache", "Put flushed blocks in the cache."},
    }},
    {"Table files", {
      {"block_size", Integer(1, kIntMax), "", kFormat, "table.block_size", "Bytes in a data block, before compression."},
      {"bloom_bits", Number(-1, 100), "", kFormat, "", "Bloom filter bits for each key; 0 means no filter."},
      {"checksum_type", Numbered({{"none", "kNoChecksum"}, {"crc32c", "kCRC32c"}, {"xxhash", "kxxHash"}, {"xxhash64", "kxxHash64"}, {"xxh3", "kXXH3"}}), "", kFormat, "table.checksum", "The blocks' checksum."},
      {"format_version", Int32(), "", kFormat, "table.format_version", "The table format. Every supported release reads 5."},
      {"index_shortening_mode", Numbered({{"none", "kNoShortening"}, {"separators", "kShortenSeparators"}, {"successor", "kShortenSeparatorsAndSuccessor"}}), "successor", kFormat, "table.index_shortening", "How index keys are shortened."},
      {"partition_index_and_filters", boolean, "", kFormat, "table.partition_filters", "Use two-level indexes and filters."},
      {"metadata_block_size", Integer(1), "", kFormat, "table.metadata_block_size", "Bytes in a partition of those."},
      {"compression_type", codec, "snappy", kFormat, "compression", "The codec."},
      {"compression_per_level", codecs, "", kFormat, "compression_per_level", "A codec for each level, separated by colons; the last serves the rest. Replaces compression_type."},
      {"min_level_to_compress", Integer(-1, 1000), "-1", kFormat, "", "Leave lower-numbered levels uncompressed."},
      {"bottommost_compression", codec, "", kFormat, "bottommost_compression", "The last level's codec."},
      {"compression_max_dict_bytes", Int32(), "", kFormat, "compression_opts.max_dict_bytes", "Bytes in a compression dictionary."},
    }},
    {"File access", {
      {"mmap_read", boolean, "", kRuntime, "db.allow_mmap_reads", "Read table files through mmap instead of pread."},
      {"use_direct_reads", boolean, "", kRuntime, "db.use_direct_reads", "Read with O_DIRECT."},
      {"use_direct_io_for_flush_and_compaction", boolean, "", kRuntime, "db.use_direct_io_for_flush_and_compaction", "Flush and compact with O_DIRECT."},
      {"bytes_per_sync", Integer(), "", kRuntime, "db.bytes_per_sync", "Start writeback after this many bytes of a table file."},
      {"compaction_readahead_size", Integer(), "", kRuntime, "db.compaction_readahead_size", "Bytes that compactions read ahead."},
      {"open_files", Int32(-1), "", kRuntime, "db.max_open_files", "Most open files; -1 means all."},
      {"table_cache_numshardbits", Integer(0, 19), "4", kRuntime, "db.table_cache_numshardbits", "Shard bits of the cache of open files."},
      {"delete_obsolete_files_period_micros", Integer(), "0", kRuntime, "db.delete_obsolete_files_period_micros", "Microseconds between full scans for obsolete files."},
    }},
    {"Compaction", {
      {"compaction_style", Numbered({{"leveled", "kCompactionStyleLevel"}, {"universal", "kCompactionStyleUniversal"}}), "", kFiles, "compaction_style", "The compaction style."},
      {"num_levels", Integer(1, 1000), "7", kFiles, "num_levels", "Levels in the tree."},
      {"target_file_size_base", Integer(1), "", kFiles, "target_file_size_base", "Bytes in a table file."},
      {"max_bytes_for_level_base", Integer(1), "", kFiles, "max_bytes_for_level_base", "Bytes in the base level."},
      {"max_bytes_for_level_multiplier", Number(1, 1e6), "10", kFiles, "max_bytes_for_level_multiplier", "Growth from level to level."},
      {"level_compaction_dynamic_level_bytes", boolean, "0", kFiles, "level_compaction_dynamic_level_bytes", "Size the levels from the last one up."},
      {"level0_file_num_compaction_trigger", Int32(-1), "", kFiles, "level0_file_num_compaction_trigger", "L0 files that start a compaction."},
      {"level0_slowdown_writes_trigger", Int32(-1), "", kRuntime, "level0_slowdown_writes_trigger", "L0 files that slow writes."},
      {"level0_stop_writes_trigger", Int32(-1), "", kRuntime, "level0_stop_writes_trigger", "L0 files that stop writes."},
      {"soft_pending_compaction_bytes_limit", Integer(), "68719476736", kRuntime, "soft_pending_compaction_bytes_limit", "Compaction debt that slows writes."},
      {"hard_pending_compaction_bytes_limit", Integer(), "137438953472", kRuntime, "hard_pending_compaction_bytes_limit", "Compaction debt that stops writes."},
      {"delayed_write_rate", Integer(), "8388608", kRuntime, "db.delayed_write_rate", "Bytes a second while writes are slowed."},
      {"max_background_jobs", Integer(1, 4096), "", kRuntime, "db.max_background_jobs", "Flushes and compactions at once."},
      {"max_background_flushes", Integer(-1, 4096), "", kRuntime, "db.max_background_flushes", "Flushes at once."},
      {"max_background_compactions", Integer(-1, 4096), "", kRuntime, "db.max_background_compactions", "Compactions at once."},
      {"subcompactions", Integer(1, 4096), "1", kRuntime, "db.max_subcompactions", "Threads in one compaction."},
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
      {"use_blob_cache", boolean, "0", kRuntime, "", "Cache blobs.", 704},
      {"use_shared_block_and_blob_cache", boolean, "1", kRuntime, "", "Cache them in the block cache.", 704},
      {"blob_cache_size", Integer(1), "8388608", kRuntime, "", "Bytes in a separate blob cache.", 704},
      {"blob_cache_numshardbits", Integer(-1, 19), "6", kRuntime, "", "Its shard bits.", 704},
      {"prepopulate_blob_cache", prepopulate, "", kRuntime, "prepopulate_blob_cache", "Put flushed blobs in the cache.", 706},
    }},
    {"Other options", {
      {"options_file", text, "", kFiles, "", "Start from this OPTIONS file instead of the defaults here. Flags that are given win over it."},
      {"options", text, "", kFormat, "", "RocksDB's own option string, for whatever has no flag: max_compaction_bytes=1G;block_based_table_factory={block_restart_interval=8}"},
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
