#pragma once

#include <vector>

#include "base/fields.h"
#include "records/lsm.h"
#include "records/steady.h"
#include "records/warning.h"

namespace rocksbench {

// Nanoseconds for each call. A batch is one call.
struct Latency {
  Real min, mean, p50, p75, p99, p999, p9999, max;
  ROCKSBENCH_FIELDS(min, mean, p50, p75, p99, p999, p9999, max)
};

// One kind of operation in a mix.
struct OperationStats {
  int64_t ops = 0;
  Latency latency_ns;
  ROCKSBENCH_FIELDS(ops, latency_ns)
};

// A background role, such as the writer of readwhilewriting.
struct BackgroundStats {
  int64_t ops = 0;
  double ops_per_sec = 0;
  Real target_ops_per_sec;
  bool sustained = true;  // It reached 95% of its target, or had none.
  Latency latency_ns;
  ROCKSBENCH_FIELDS(ops, ops_per_sec, target_ops_per_sec, sustained, latency_ns)
};

// Under fixed-rate load, Result::latency_ns runs from each operation's scheduled start.
struct RateStats {
  double target_ops_per_sec = 0;
  bool sustained = true;
  Latency service_ns;  // From the operation's real start.
  ROCKSBENCH_FIELDS(target_ops_per_sec, sustained, service_ns)
};

// What the benchmark's own threads did. Flushes and compactions are left out.
struct ReadStats {
  int64_t cache_hits = 0;
  int64_t cache_misses = 0;  // Blocks fetched from files, through pread or mmap.
  int64_t data_block_hits = 0;
  int64_t data_block_misses = 0;
  int64_t checksums_verified = 0;
  int64_t versions_skipped = 0;
  int64_t tombstones_skipped = 0;
  int64_t cache_usage_bytes = 0;
  int64_t cache_capacity_bytes = 0;
  ROCKSBENCH_FIELDS(cache_hits, cache_misses, data_block_hits, data_block_misses,
                    checksums_verified, versions_skipped, tombstones_skipped, cache_usage_bytes,
                    cache_capacity_bytes)
};

// The kernel's account of the whole process during the benchmark.
struct ProcessStats {
  double user_seconds = 0;
  double system_seconds = 0;
  int64_t peak_rss_bytes = 0;
  int64_t context_switches = 0;
  Count storage_read_bytes;  // Past the page cache.
  Count storage_write_bytes;
  ROCKSBENCH_FIELDS(user_seconds, system_seconds, peak_rss_bytes, context_switches,
                    storage_read_bytes, storage_write_bytes)
};

// One benchmark, over all its threads.
struct Result {
  static constexpr std::string_view kType = "result";
  std::string benchmark;
  bool valid = true;  // False when the figures mean nothing; a warning says why.
  Count threads;
  Count ops;
  Count calls;  // Timed calls: fewer than ops when they are batched.
  Count found;  // Empty for benchmarks that look nothing up.
  Count bytes;
  Real seconds;
  Real ops_per_sec;       // All threads together.
  Real thread_ns_per_op;  // Summed thread time over ops: db_bench's micros/op.
  Real cpu_ns_per_op;     // The whole process, compactions included.
  Real drift;             // Throughput of the second half over that of the first.
  Latency latency_ns;
  std::map<std::string, OperationStats> operations;  // By kind, for the benchmark mixed.
  std::optional<RateStats> rate;
  std::optional<BackgroundStats> writer;
  std::optional<LsmStats> lsm;
  std::optional<ReadStats> reads;
  std::optional<ProcessStats> process;
  std::optional<SteadyEvidence> steady;    // Empty where no steady state was sought.
  std::map<std::string, double> counters;  // A workload's own totals, such as "retries".
  TextMap details;                         // How it ran, such as the MultiGet API.
  std::vector<Warning> warnings;
  ROCKSBENCH_FIELDS(benchmark, valid, threads, ops, calls, found, bytes, seconds, ops_per_sec,
                    thread_ns_per_op, cpu_ns_per_op, drift, latency_ns, operations, rate, writer,
                    lsm, reads, process, steady, counters, details, warnings)
};

// A stretch of one benchmark.
struct TimelinePoint {
  static constexpr std::string_view kType = "interval";
  std::string benchmark;
  double end_seconds = 0;  // Since the benchmark began.
  double seconds = 0;
  int64_t ops = 0;
  double ops_per_sec = 0;
  Count writer_ops;
  Real p50_ns, p99_ns, p999_ns;
  Real stall_seconds;
  Count flushes;  // Jobs that finished in the stretch.
  Count compactions;
  Phase phase = Phase::kMeasured;  // In a sampled stretch, rates and latencies are its windows'.
  Count l0_files;                  // The tree at the stretch's end.
  Count debt_bytes;
  std::vector<int64_t> level_bytes;  // From L0 down.
  ROCKSBENCH_FIELDS(benchmark, end_seconds, seconds, ops, ops_per_sec, writer_ops, p50_ns, p99_ns,
                    p999_ns, stall_seconds, flushes, compactions, phase, l0_files, debt_bytes,
                    level_bytes)
};

}  // namespace rocksbench
