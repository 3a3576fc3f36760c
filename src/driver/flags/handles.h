#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rocksbench::driver {

struct FlagName {
  std::string_view name;
  // So that a handle can be the key of a TextMap.
  operator std::string() const { return std::string(name); }  // NOLINT(google-explicit-constructor)
};

// Names a flag whose values are of type T.
template <class T>
struct Handle : FlagName {};

// The flags that code reads. Each has a row of the same type in flag_table.cc.
namespace flag {

// Run
inline constexpr Handle<std::string> kBenchmarks{{"benchmarks"}};
inline constexpr Handle<std::string> kDb{{"db"}};
inline constexpr Handle<std::string> kWalDir{{"wal_dir"}};
inline constexpr Handle<bool> kUseExistingDb{{"use_existing_db"}};
inline constexpr Handle<int64_t> kThreads{{"threads"}};
inline constexpr Handle<double> kDuration{{"duration"}};
inline constexpr Handle<int64_t> kReads{{"reads"}};
inline constexpr Handle<int64_t> kWrites{{"writes"}};
inline constexpr Handle<int64_t> kDeletes{{"deletes"}};
inline constexpr Handle<int64_t> kSeed{{"seed"}};
inline constexpr Handle<int64_t> kBatchSize{{"batch_size"}};
inline constexpr Handle<int64_t> kSeekNexts{{"seek_nexts"}};
inline constexpr Handle<bool> kReverseIterator{{"reverse_iterator"}};
inline constexpr Handle<bool> kMultireadBatched{{"multiread_batched"}};
inline constexpr Handle<int64_t> kReadwritepercent{{"readwritepercent"}};
inline constexpr Handle<int64_t> kNumColumnFamilies{{"num_column_families"}};
inline constexpr Handle<int64_t> kNumMultiDb{{"num_multi_db"}};
inline constexpr Handle<double> kExtraWork{{"extra_work"}};

// Data
inline constexpr Handle<int64_t> kNum{{"num"}};
inline constexpr Handle<int64_t> kKeySize{{"key_size"}};
inline constexpr Handle<int64_t> kValueSize{{"value_size"}};
inline constexpr Handle<std::string> kValueSizeDistributionType{{"value_size_distribution_type"}};
inline constexpr Handle<int64_t> kValueSizeMin{{"value_size_min"}};
inline constexpr Handle<int64_t> kValueSizeMax{{"value_size_max"}};
inline constexpr Handle<double> kCompressionRatio{{"compression_ratio"}};
inline constexpr Handle<std::string> kKeyDistribution{{"key_distribution"}};
inline constexpr Handle<double> kZipfExponent{{"zipf_exponent"}};
inline constexpr Handle<double> kHotKeyFraction{{"hot_key_fraction"}};
inline constexpr Handle<double> kHotOpFraction{{"hot_op_fraction"}};
inline constexpr Handle<std::string> kKeySample{{"key_sample"}};

// Reads and scans
inline constexpr Handle<bool> kUseExistingKeys{{"use_existing_keys"}};
inline constexpr Handle<double> kReadRandomExpRange{{"read_random_exp_range"}};
inline constexpr Handle<int64_t> kMultireadStride{{"multiread_stride"}};
inline constexpr Handle<int64_t> kMaxScanDistance{{"max_scan_distance"}};
inline constexpr Handle<bool> kSeekMissingPrefix{{"seek_missing_prefix"}};
inline constexpr Handle<bool> kExplicitSnapshot{{"explicit_snapshot"}};
inline constexpr Handle<int64_t> kMultiscanSize{{"multiscan_size"}};
inline constexpr Handle<int64_t> kMultiscanStride{{"multiscan_stride"}};
inline constexpr Handle<int64_t> kMultiscanCoalesceThreshold{{"multiscan_coalesce_threshold"}};
inline constexpr Handle<int64_t> kMultiscanMaxPrefetchSize{{"multiscan_max_prefetch_size"}};
inline constexpr Handle<bool> kMultiscanUseAsyncIo{{"multiscan_use_async_io"}};
inline constexpr Handle<int64_t> kPerfLevel{{"perf_level"}};

// Writes and deletes
inline constexpr Handle<int64_t> kKeysPerPrefix{{"keys_per_prefix"}};
inline constexpr Handle<int64_t> kWritesPerRangeTombstone{{"writes_per_range_tombstone"}};
inline constexpr Handle<int64_t> kRangeTombstoneWidth{{"range_tombstone_width"}};
inline constexpr Handle<int64_t> kMaxNumRangeTombstones{{"max_num_range_tombstones"}};
inline constexpr Handle<int64_t> kWritesBeforeDeleteRange{{"writes_before_delete_range"}};
inline constexpr Handle<bool> kExpandRangeTombstones{{"expand_range_tombstones"}};
inline constexpr Handle<double> kOverwriteProbability{{"overwrite_probability"}};
inline constexpr Handle<int64_t> kOverwriteWindowSize{{"overwrite_window_size"}};
inline constexpr Handle<bool> kFinishAfterWrites{{"finish_after_writes"}};
inline constexpr Handle<int64_t> kBgwriterNum{{"bgwriter_num"}};
inline constexpr Handle<int64_t> kMergeKeys{{"merge_keys"}};
inline constexpr Handle<int64_t> kMergereadpercent{{"mergereadpercent"}};
inline constexpr Handle<int64_t> kDeletepercent{{"deletepercent"}};
inline constexpr Handle<int64_t> kNumdistinct{{"numdistinct"}};
inline constexpr Handle<bool> kUseSingleDeletes{{"use_single_deletes"}};
inline constexpr Handle<double> kStddev{{"stddev"}};
inline constexpr Handle<int64_t> kTransactionSets{{"transaction_sets"}};
inline constexpr Handle<bool> kTransactionSetSnapshot{{"transaction_set_snapshot"}};
inline constexpr Handle<int64_t> kTransactionLockTimeout{{"transaction_lock_timeout"}};

// Backups
inline constexpr Handle<std::string> kBackupDir{{"backup_dir"}};
inline constexpr Handle<std::string> kRestoreDir{{"restore_dir"}};
inline constexpr Handle<int64_t> kBackupRateLimit{{"backup_rate_limit"}};
inline constexpr Handle<int64_t> kRestoreRateLimit{{"restore_rate_limit"}};

// mixed
inline constexpr Handle<std::string> kMix{{"mix"}};
inline constexpr Handle<double> kAbsentFraction{{"absent_fraction"}};
inline constexpr Handle<int64_t> kScanLength{{"scan_length"}};
inline constexpr Handle<int64_t> kScanLengthMax{{"scan_length_max"}};
inline constexpr Handle<std::string> kColumnFamilyWeights{{"column_family_weights"}};

// replay
inline constexpr Handle<std::string> kTraceFile{{"trace_file"}};
inline constexpr Handle<double> kTraceReplayFastForward{{"trace_replay_fast_forward"}};
inline constexpr Handle<int64_t> kTraceReplayThreads{{"trace_replay_threads"}};

// mixgraph
inline constexpr Handle<double> kMixGetRatio{{"mix_get_ratio"}};
inline constexpr Handle<double> kMixPutRatio{{"mix_put_ratio"}};
inline constexpr Handle<double> kMixSeekRatio{{"mix_seek_ratio"}};
inline constexpr Handle<double> kKeyDistA{{"key_dist_a"}};
inline constexpr Handle<double> kKeyDistB{{"key_dist_b"}};
inline constexpr Handle<int64_t> kKeyrangeNum{{"keyrange_num"}};
inline constexpr Handle<double> kKeyrangeDistA{{"keyrange_dist_a"}};
inline constexpr Handle<double> kKeyrangeDistB{{"keyrange_dist_b"}};
inline constexpr Handle<double> kKeyrangeDistC{{"keyrange_dist_c"}};
inline constexpr Handle<double> kKeyrangeDistD{{"keyrange_dist_d"}};
inline constexpr Handle<double> kValueTheta{{"value_theta"}};
inline constexpr Handle<double> kValueK{{"value_k"}};
inline constexpr Handle<double> kValueSigma{{"value_sigma"}};
inline constexpr Handle<int64_t> kMixMaxValueSize{{"mix_max_value_size"}};
inline constexpr Handle<double> kIterTheta{{"iter_theta"}};
inline constexpr Handle<double> kIterK{{"iter_k"}};
inline constexpr Handle<double> kIterSigma{{"iter_sigma"}};
inline constexpr Handle<int64_t> kMixMaxScanLen{{"mix_max_scan_len"}};

// Rates that follow a sine wave
inline constexpr Handle<bool> kSineWriteRate{{"sine_write_rate"}};
inline constexpr Handle<int64_t> kSineWriteRateIntervalMilliseconds{
    {"sine_write_rate_interval_milliseconds"}};
inline constexpr Handle<bool> kSineMixRate{{"sine_mix_rate"}};
inline constexpr Handle<int64_t> kSineMixRateIntervalMilliseconds{
    {"sine_mix_rate_interval_milliseconds"}};
inline constexpr Handle<double> kSineMixRateNoise{{"sine_mix_rate_noise"}};
inline constexpr Handle<double> kSineA{{"sine_a"}};
inline constexpr Handle<double> kSineB{{"sine_b"}};
inline constexpr Handle<double> kSineC{{"sine_c"}};
inline constexpr Handle<double> kSineD{{"sine_d"}};

// Application workloads
inline constexpr Handle<int64_t> kReplacedRows{{"replaced_rows"}};
inline constexpr Handle<int64_t> kSortBufferSize{{"sort_buffer_size"}};
inline constexpr Handle<std::string> kLookupApi{{"lookup_api"}};
inline constexpr Handle<double> kSnapshotHold{{"snapshot_hold"}};
inline constexpr Handle<std::string> kConcurrencyControl{{"concurrency_control"}};

// Pacing
inline constexpr Handle<int64_t> kRate{{"rate"}};
inline constexpr Handle<std::string> kArrivals{{"arrivals"}};
inline constexpr Handle<int64_t> kBenchmarkReadRateLimit{{"benchmark_read_rate_limit"}};
inline constexpr Handle<int64_t> kBenchmarkWriteRateLimit{{"benchmark_write_rate_limit"}};

// Before and after
inline constexpr Handle<bool> kWarmCache{{"warm_cache"}};
inline constexpr Handle<double> kWarmup{{"warmup"}};
inline constexpr Handle<bool> kPrivateCode{{"private_code"}};
inline constexpr Handle<bool> kEvictPageCache{{"evict_page_cache"}};
inline constexpr Handle<bool> kSettleAfter{{"settle_after"}};
inline constexpr Handle<double> kWaitTimeout{{"wait_timeout"}};

// Output
inline constexpr Handle<bool> kConfidenceIntervalOnly{{"confidence_interval_only"}};
inline constexpr Handle<std::string> kJson{{"json"}};
inline constexpr Handle<bool> kHistogram{{"histogram"}};
inline constexpr Handle<double> kStatsIntervalSeconds{{"stats_interval_seconds"}};
inline constexpr Handle<int64_t> kStatsPerInterval{{"stats_per_interval"}};
inline constexpr Handle<double> kReportIntervalSeconds{{"report_interval_seconds"}};
inline constexpr Handle<std::string> kReportFile{{"report_file"}};
inline constexpr Handle<std::string> kPerfControl{{"perf_control"}};

// Each read
inline constexpr Handle<bool> kVerifyChecksum{{"verify_checksum"}};
inline constexpr Handle<bool> kAsyncIo{{"async_io"}};
inline constexpr Handle<bool> kIoUringEnabled{{"io_uring_enabled"}};

// Each write
inline constexpr Handle<bool> kSync{{"sync"}};
inline constexpr Handle<bool> kDisableWal{{"disable_wal"}};

// Memtable
inline constexpr Handle<std::string> kMemtablerep{{"memtablerep"}};
inline constexpr Handle<int64_t> kHashBucketCount{{"hash_bucket_count"}};
inline constexpr Handle<int64_t> kSkipListLookahead{{"skip_list_lookahead"}};
inline constexpr Handle<int64_t> kDbWriteBufferSize{{"db_write_buffer_size"}};
inline constexpr Handle<bool> kCostWriteBufferToCache{{"cost_write_buffer_to_cache"}};

// Block cache
inline constexpr Handle<std::string> kCacheType{{"cache_type"}};
inline constexpr Handle<int64_t> kCacheSize{{"cache_size"}};
inline constexpr Handle<int64_t> kCacheNumshardbits{{"cache_numshardbits"}};
inline constexpr Handle<double> kCacheHighPriPoolRatio{{"cache_high_pri_pool_ratio"}};
inline constexpr Handle<double> kCacheLowPriPoolRatio{{"cache_low_pri_pool_ratio"}};
inline constexpr Handle<int64_t> kSimcacheSize{{"simcache_size"}};
inline constexpr Handle<bool> kChargeCompressionDictionaryBuildingBuffer{
    {"charge_compression_dictionary_building_buffer"}};
inline constexpr Handle<bool> kChargeFilterConstruction{{"charge_filter_construction"}};
inline constexpr Handle<bool> kChargeTableReader{{"charge_table_reader"}};
inline constexpr Handle<bool> kChargeFileMetadata{{"charge_file_metadata"}};
inline constexpr Handle<bool> kChargeBlobCache{{"charge_blob_cache"}};

// Other caches
inline constexpr Handle<int64_t> kRowCacheSize{{"row_cache_size"}};
inline constexpr Handle<int64_t> kCompressedCacheSize{{"compressed_cache_size"}};
inline constexpr Handle<bool> kUseCompressedSecondaryCache{{"use_compressed_secondary_cache"}};
inline constexpr Handle<int64_t> kCompressedSecondaryCacheSize{{"compressed_secondary_cache_size"}};
inline constexpr Handle<int64_t> kCompressedSecondaryCacheNumshardbits{
    {"compressed_secondary_cache_numshardbits"}};
inline constexpr Handle<double> kCompressedSecondaryCacheHighPriPoolRatio{
    {"compressed_secondary_cache_high_pri_pool_ratio"}};
inline constexpr Handle<double> kCompressedSecondaryCacheLowPriPoolRatio{
    {"compressed_secondary_cache_low_pri_pool_ratio"}};
inline constexpr Handle<std::string> kCompressedSecondaryCacheCompressionType{
    {"compressed_secondary_cache_compression_type"}};
inline constexpr Handle<int64_t> kCompressedSecondaryCacheCompressionLevel{
    {"compressed_secondary_cache_compression_level"}};
inline constexpr Handle<int64_t> kCompressedSecondaryCacheCompressFormatVersion{
    {"compressed_secondary_cache_compress_format_version"}};
inline constexpr Handle<bool> kUseTieredCache{{"use_tiered_cache"}};
inline constexpr Handle<bool> kUseTieredVolatileCache{{"use_tiered_volatile_cache"}};
inline constexpr Handle<std::string> kTieredAdmPolicy{{"tiered_adm_policy"}};
inline constexpr Handle<bool> kUseBlobCache{{"use_blob_cache"}};
inline constexpr Handle<bool> kUseSharedBlockAndBlobCache{{"use_shared_block_and_blob_cache"}};
inline constexpr Handle<int64_t> kBlobCacheSize{{"blob_cache_size"}};
inline constexpr Handle<int64_t> kBlobCacheNumshardbits{{"blob_cache_numshardbits"}};

// Table files
inline constexpr Handle<int64_t> kBlockSize{{"block_size"}};
inline constexpr Handle<bool> kUsePlainTable{{"use_plain_table"}};
inline constexpr Handle<bool> kUseCuckooTable{{"use_cuckoo_table"}};
inline constexpr Handle<double> kCuckooHashRatio{{"cuckoo_hash_ratio"}};
inline constexpr Handle<bool> kIdentityAsFirstHash{{"identity_as_first_hash"}};

// Indexes and filters
inline constexpr Handle<double> kBloomBits{{"bloom_bits"}};
inline constexpr Handle<bool> kUseRibbonFilter{{"use_ribbon_filter"}};
inline constexpr Handle<int64_t> kPrefixSize{{"prefix_size"}};

// Compression
inline constexpr Handle<std::string> kCompressionPerLevel{{"compression_per_level"}};
inline constexpr Handle<int64_t> kMinLevelToCompress{{"min_level_to_compress"}};

// Rate limiter
inline constexpr Handle<int64_t> kRateLimiterBytesPerSec{{"rate_limiter_bytes_per_sec"}};
inline constexpr Handle<int64_t> kRateLimiterRefillPeriodUs{{"rate_limiter_refill_period_us"}};
inline constexpr Handle<bool> kRateLimiterAutoTuned{{"rate_limiter_auto_tuned"}};
inline constexpr Handle<int64_t> kRateLimiterSingleBurstBytes{{"rate_limiter_single_burst_bytes"}};
inline constexpr Handle<bool> kRateLimitBgReads{{"rate_limit_bg_reads"}};

// Compaction
inline constexpr Handle<bool> kUseKeepFilter{{"use_keep_filter"}};

// Background threads
inline constexpr Handle<int64_t> kNumHighPriThreads{{"num_high_pri_threads"}};
inline constexpr Handle<int64_t> kNumLowPriThreads{{"num_low_pri_threads"}};
inline constexpr Handle<int64_t> kNumBottomPriThreads{{"num_bottom_pri_threads"}};
inline constexpr Handle<bool> kEnableIoPrio{{"enable_io_prio"}};
inline constexpr Handle<bool> kEnableCpuPrio{{"enable_cpu_prio"}};

// LOG and statistics
inline constexpr Handle<bool> kStatistics{{"statistics"}};
inline constexpr Handle<std::string> kStatsLevel{{"stats_level"}};

// Ways of opening
inline constexpr Handle<bool> kReadonly{{"readonly"}};
inline constexpr Handle<bool> kTransactionDb{{"transaction_db"}};
inline constexpr Handle<bool> kOptimisticTransactionDb{{"optimistic_transaction_db"}};

// Other options
inline constexpr Handle<std::string> kOptionsFile{{"options_file"}};
inline constexpr Handle<std::string> kOptions{{"options"}};

}  // namespace flag
}  // namespace rocksbench::driver
