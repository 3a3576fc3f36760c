#include "driver/loop/read_sampler.h"

#include <rocksdb/perf_context.h>

#include <algorithm>
#include <cmath>

namespace rocksbench::driver {

ReadSampler::Counts ReadSampler::Read(int64_t moves) {
  const rocksdb::PerfContext& perf = *rocksdb::get_perf_context();
  const auto sum = [](auto... counts) { return (static_cast<double>(counts) + ...); };
  return {
      sum(perf.block_cache_hit_count), sum(perf.block_read_count),
      sum(perf.block_cache_hit_count) -
          sum(perf.block_cache_index_hit_count, perf.block_cache_filter_hit_count),
      sum(perf.block_read_count) - sum(perf.index_block_read_count, perf.filter_block_read_count,
                                       perf.compression_dict_block_read_count),
      // RocksDB counts the entry that an iterator moves on from as skipped, too.
      sum(perf.internal_key_skipped_count, perf.internal_recent_skipped_count, -moves),
      sum(perf.internal_delete_skipped_count)};
}

void ReadSampler::Begin(int64_t perf_level) {
  rocksdb::get_perf_context()->Reset();
  rocksdb::SetPerfLevel(rocksdb::kDisable);
  if (perf_level == 0) due_ = 0;
  if (perf_level <= rocksdb::kDisable) return;
  Open(0, 0);
  rocksdb::SetPerfLevel(static_cast<rocksdb::PerfLevel>(perf_level));
  rocksdb::get_perf_context()->EnablePerLevelPerfContext();
}

void ReadSampler::Open(int64_t ops, int64_t moves) {
  counting_ = true;
  opened_at_ = ops;
  at_opening_ = Read(moves);
  rocksdb::SetPerfLevel(rocksdb::kEnableCount);
}

void ReadSampler::Close(int64_t ops, int64_t moves) {
  rocksdb::SetPerfLevel(rocksdb::kDisable);
  counting_ = false;
  if (ops == opened_at_) return;
  const Counts now = Read(moves);
  const double weight = static_cast<double>(ops - covered_) / static_cast<double>(ops - opened_at_);
  for (size_t i = 0; i < kCounters; ++i) totals_[i] += weight * (now[i] - at_opening_[i]);
  covered_ = ops;
}

void ReadSampler::Turn(int64_t ops, int64_t moves) {
  if (counting_) {
    constexpr int64_t kSamplesAtEachSpacing = 256, kDoublings = 7;
    // The gap is measured in calls as long as this one, so that batches are sampled as thinly.
    const int64_t call = ops - opened_at_;
    Close(ops, moves);
    const int64_t spacing = int64_t{1} << std::min(++samples_ / kSamplesAtEachSpacing, kDoublings);
    due_ = ops + call * static_cast<int64_t>(random_.Below(2 * spacing - 1));
    if (due_ > ops) return;
  }
  Open(ops, moves);
  due_ = ops + 1;
}

ReadStats ReadSampler::End(int64_t ops, int64_t moves) {
  if (counting_) Close(ops, moves);
  const double scale = covered_ > 0 ? static_cast<double>(ops) / static_cast<double>(covered_) : 0;
  const auto total = [&](Counter counter) {
    return std::max<int64_t>(0, std::llround(totals_[counter] * scale));
  };
  return {.cache_hits = total(kHits),
          .cache_misses = total(kMisses),
          .data_block_hits = total(kDataHits),
          .data_block_misses = total(kDataMisses),
          .versions_skipped = total(kVersions),
          .tombstones_skipped = total(kTombstones)};
}

}  // namespace rocksbench::driver
