#include "analysis/figure.h"

#include <algorithm>

#include "analysis/result_readers.h"

namespace rocksbench {
namespace {

template <auto Member>
Real ServiceTime(const Result& result) {
  return result.rate ? result.rate->service_ns.*Member : Real();
}

// A workload whose operations are not one lookup each counts its lookups.
Real KeyLookups(const Result& result) {
  const auto counted = result.counters.find("lookups");
  return counted != result.counters.end() ? Real(counted->second) : Real(result.ops);
}

Real CacheLookups(const Result& result) {
  return result.reads ? Real(result.reads->cache_hits + result.reads->cache_misses) : Real();
}

Real CpuNanoseconds(const Result& result) {
  return result.cpu_ns_per_op && result.ops ? Real(*result.cpu_ns_per_op * *result.ops) : Real();
}

Real WriterP99(const Result& result) {
  return result.writer ? result.writer->latency_ns.p99 : Real();
}

constexpr auto kStalledShare = Quotient<kLsm<&LsmStats::stall_seconds>, Own<&Result::seconds>>;

// Only for a step that writes. The floor keeps a step that stalled throughout among the ratios.
Real UnstalledShare(const Result& result) {
  constexpr double kLeast = 0.001;
  const Real stalled = kStalledShare(result);
  if (!stalled || result.lsm->keys_written == 0) return {};
  return std::max(kLeast, 1 - *stalled);
}

Real TableAndBlobBytes(const Result& result) {
  if (!result.lsm || !result.lsm->size_bytes) return {};
  return *result.lsm->size_bytes + result.lsm->blob_size_bytes.value_or(0);
}

using enum Unit;
constexpr FigureInfo kFigures[] = {
    {Figure::kOpsPerSec, "ops_per_sec", "ops/s", kAmount, Own<&Result::ops_per_sec>},
    {Figure::kOps, "ops", "ops", kAmount, Own<&Result::ops>},
    {Figure::kSeconds, "seconds", "time", kSeconds, Own<&Result::seconds>},
    {Figure::kThreads, "threads", "threads", kAmount, Own<&Result::threads>},
    {Figure::kBytesPerSec, "bytes_per_sec", "bytes/s", kBytes,
     Quotient<Own<&Result::bytes>, Own<&Result::seconds>>},
    {Figure::kFoundRatio, "found_ratio", "found", kShare,
     Quotient<Own<&Result::found>, KeyLookups>},
    {Figure::kDrift, "drift", "drift", kFactor, Own<&Result::drift>},
    {Figure::kThreadNsPerOp, "thread_ns_per_op", "time/op", kNanoseconds,
     Own<&Result::thread_ns_per_op>},
    {Figure::kCpuNsPerOp, "cpu_ns_per_op", "CPU/op", kNanoseconds, Own<&Result::cpu_ns_per_op>},
    {Figure::kP50Ns, "p50_ns", "p50", kNanoseconds, CallLatency<&Latency::p50>},
    {Figure::kP75Ns, "p75_ns", "p75", kNanoseconds, CallLatency<&Latency::p75>},
    {Figure::kP99Ns, "p99_ns", "p99", kNanoseconds, CallLatency<&Latency::p99>},
    {Figure::kP999Ns, "p999_ns", "p99.9", kNanoseconds, CallLatency<&Latency::p999>},
    {Figure::kP9999Ns, "p9999_ns", "p99.99", kNanoseconds, CallLatency<&Latency::p9999>},
    {Figure::kMaxNs, "max_ns", "max", kNanoseconds, CallLatency<&Latency::max>},

    {Figure::kTargetOpsPerSec, "target_ops_per_sec", "offered/s", kAmount,
     PartOf<&Result::rate, &RateStats::target_ops_per_sec>},
    {Figure::kServiceP50Ns, "service_p50_ns", "service p50", kNanoseconds,
     ServiceTime<&Latency::p50>},
    {Figure::kServiceP99Ns, "service_p99_ns", "service p99", kNanoseconds,
     ServiceTime<&Latency::p99>},

    {Figure::kWriterOpsPerSec, "writer_ops_per_sec", "writes/s", kAmount,
     kWriter<&BackgroundStats::ops_per_sec>},
    {Figure::kWriterTargetOpsPerSec, "writer_target_ops_per_sec", "target/s", kAmount,
     kWriter<&BackgroundStats::target_ops_per_sec>},
    {Figure::kWriterP99Ns, "writer_p99_ns", "write p99", kNanoseconds, WriterP99},

    {Figure::kWAmp, "w_amp", "w-amp", kFactor, kLsm<&LsmStats::w_amp>},
    {Figure::kIngestBytes, "ingest_bytes", "ingest", kBytes, kLsm<&LsmStats::ingest_bytes>},
    {Figure::kFlushBytes, "flush_bytes", "flush", kBytes, kLsm<&LsmStats::flush_bytes>},
    {Figure::kCompactionBytes, "compaction_bytes", "compaction", kBytes,
     kLsm<&LsmStats::compaction_bytes>},
    {Figure::kJobSeconds, "job_seconds", "job time", kSeconds, SumOfLevels<&LevelStats::seconds>},
    {Figure::kJobCpuSeconds, "job_cpu_seconds", "job CPU", kSeconds,
     SumOfLevels<&LevelStats::cpu_seconds>},
    {Figure::kStalls, "stalls", "stalls", kAmount, kLsm<&LsmStats::stalls>},
    {Figure::kStallSeconds, "stall_seconds", "stall time", kSeconds,
     kLsm<&LsmStats::stall_seconds>},
    {Figure::kStallRatio, "stall_ratio", "stalled", kShare, kStalledShare},
    {Figure::kUnstalledRatio, "unstalled_ratio", "not stalled", kShare, UnstalledShare},
    {Figure::kSizeBytes, "size_bytes", "size", kBytes, kLsm<&LsmStats::size_bytes>},
    {Figure::kSpaceBytes, "space_bytes", "space", kBytes, TableAndBlobBytes},
    {Figure::kPendingCompactionBytes, "pending_compaction_bytes", "debt", kBytes,
     kLsm<&LsmStats::pending_compaction_bytes>},
    {Figure::kKeysWritten, "keys_written", "writes", kAmount, kLsm<&LsmStats::keys_written>},
    {Figure::kWalBytes, "wal_bytes", "WAL", kBytes, kLsm<&LsmStats::wal_bytes>},
    {Figure::kWalBytesPerWrite, "wal_bytes_per_write", "WAL/write", kBytes,
     Quotient<kLsm<&LsmStats::wal_bytes>, kLsm<&LsmStats::keys_written>>},
    {Figure::kCpuNsPerWrite, "cpu_ns_per_write", "CPU/write", kNanoseconds,
     Quotient<CpuNanoseconds, kLsm<&LsmStats::keys_written>>},

    {Figure::kCacheLookupsPerOp, "cache_lookups_per_op", "lookups/op", kAmount,
     kPerOp<CacheLookups>},
    {Figure::kCacheHitRatio, "cache_hit_ratio", "cache hits", kShare,
     Quotient<kReads<&ReadStats::cache_hits>, CacheLookups>},
    {Figure::kCacheCapacityBytes, "cache_capacity_bytes", "cache", kBytes,
     kReads<&ReadStats::cache_capacity_bytes>},
    {Figure::kDataBlockHitsPerOp, "data_block_hits_per_op", "data hits/op", kAmount,
     kPerOp<kReads<&ReadStats::data_block_hits>>},
    {Figure::kChecksumsPerOp, "checksums_per_op", "checksums/op", kAmount,
     kPerOp<kReads<&ReadStats::checksums_verified>>},
    {Figure::kVersionsSkipped, "versions_skipped", "versions skipped", kAmount,
     kReads<&ReadStats::versions_skipped>},
    {Figure::kVersionsSkippedPerOp, "versions_skipped_per_op", "versions/op", kAmount,
     kPerOp<kReads<&ReadStats::versions_skipped>>},
    {Figure::kTombstonesSkippedPerOp, "tombstones_skipped_per_op", "tombstones/op", kAmount,
     kPerOp<kReads<&ReadStats::tombstones_skipped>>},

    {Figure::kStorageReadBytesPerOp, "storage_read_bytes_per_op", "read/op", kBytes,
     kPerOp<kProcess<&ProcessStats::storage_read_bytes>>},
    {Figure::kStorageWriteBytesPerOp, "storage_write_bytes_per_op", "written/op", kBytes,
     kPerOp<kProcess<&ProcessStats::storage_write_bytes>>},
    {Figure::kContextSwitchesPerOp, "context_switches_per_op", "switches/op", kAmount,
     kPerOp<kProcess<&ProcessStats::context_switches>>},
    {Figure::kPeakRssBytes, "peak_rss_bytes", "peak RSS", kBytes,
     kProcess<&ProcessStats::peak_rss_bytes>},
};

static_assert(std::ranges::all_of(kFigures,
                                  [](const FigureInfo& info) {
                                    return static_cast<int>(info.figure) == &info - kFigures;
                                  }),
              "The rows follow the enum's order.");

}  // namespace

std::span<const FigureInfo> Figures() { return kFigures; }

const FigureInfo& InfoOf(Figure figure) { return kFigures[static_cast<size_t>(figure)]; }

}  // namespace rocksbench
