#pragma once

#include <vector>

#include "base/fields.h"
#include "records/result.h"

// What RocksDB's own text says: LOGs, db_bench output and benchmark.sh reports.
//
// In every record, `line` is where it starts in its file, `time` is local and without a zone
// ("2024-01-05T10:00:00.000000"), and `session` counts the openings of the database from 1.
// Cumulative figures and job ids start again with each session.
namespace rocksbench {

// Before the arm's name in the job_id column of a summary that rocksbench wrote. Such a row has
// none of benchmark.sh's mistakes.
inline constexpr std::string_view kOwnJobPrefix = "rocksbench:";

using Text = std::optional<std::string>;
using CountMap = std::map<std::string, int64_t>;

// One row of a compaction stats table. Names shared with LevelStats mean the same.
struct ParsedLevel {
  std::string level;  // "L0", "Sum", "Int", or a priority such as "Low".
  Count files;
  Count files_compacting;
  Count size_bytes;
  Real score;
  Count read_bytes;               // Blobs included.
  Count read_input_level_bytes;   // Rn
  Count read_output_level_bytes;  // Rnp1
  Count write_bytes;              // Blobs included; flushes count as writes to L0.
  Count write_uncompressed_bytes;
  Count write_new_bytes;  // Can be negative.
  Count moved_bytes;
  Real w_amp;  // As printed. In Sum it divides by flushed bytes, not by the user's.
  Real read_bytes_per_sec;
  Real write_bytes_per_sec;
  Real seconds;
  Real cpu_seconds;
  Count jobs;
  Real seconds_per_job;
  Count keys_in;
  Count keys_dropped;
  Count blob_read_bytes;
  Count blob_write_bytes;
  std::map<std::string, double> other;  // Unknown columns, under their headings.
  ROCKSBENCH_FIELDS(level, files, files_compacting, size_bytes, score, read_bytes,
                    read_input_level_bytes, read_output_level_bytes, write_bytes,
                    write_uncompressed_bytes, write_new_bytes, moved_bytes, w_amp,
                    read_bytes_per_sec, write_bytes_per_sec, seconds, cpu_seconds, jobs,
                    seconds_per_job, keys_in, keys_dropped, blob_read_bytes, blob_write_bytes,
                    other)
};

// One column family's table by level, and the lines under it. Cumulative unless named interval.
struct CompactionStats {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  Text column_family;
  std::vector<ParsedLevel> levels;
  std::optional<ParsedLevel> sum;  // Empty when the table was cut.
  std::optional<ParsedLevel> interval;
  std::vector<ParsedLevel> priorities;
  Real uptime_seconds;
  Real interval_seconds;
  Count flush_bytes;
  Count interval_flush_bytes;
  Count added_file_bytes;  // Ingested SST files.
  Count write_bytes;       // Flushes included. It has one more digit than sum.write_bytes.
  Count read_bytes;
  Count interval_write_bytes;
  Count interval_read_bytes;
  Count blob_files;
  Count blob_size_bytes;
  Count blob_garbage_bytes;
  Count pending_compaction_bytes;
  Count stalls;
  CountMap stall_causes;  // Each stall once, under the names that RocksDB uses from 8.1.
  ROCKSBENCH_FIELDS(line, time, session, column_family, levels, sum, interval, priorities,
                    uptime_seconds, interval_seconds, flush_bytes, interval_flush_bytes,
                    added_file_bytes, write_bytes, read_bytes, interval_write_bytes,
                    interval_read_bytes, blob_files, blob_size_bytes, blob_garbage_bytes,
                    pending_compaction_bytes, stalls, stall_causes)
};

struct WriteStats {
  Count writes;
  Count keys_written;
  Count commit_groups;
  Count ingest_bytes;
  Count wal_writes;
  Count wal_syncs;
  Count wal_bytes;
  Real stall_seconds;
  Real stall_fraction;
  ROCKSBENCH_FIELDS(writes, keys_written, commit_groups, ingest_bytes, wal_writes, wal_syncs,
                    wal_bytes, stall_seconds, stall_fraction)
};

// A "DB Stats" block, which covers all column families.
struct DbStats {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  Real uptime_seconds;
  Real interval_seconds;
  WriteStats cumulative;
  WriteStats interval;
  CountMap stall_causes;  // Only those that belong to no column family.
  ROCKSBENCH_FIELDS(line, time, session, uptime_seconds, interval_seconds, cumulative, interval,
                    stall_causes)
};

// A flush or compaction that finished.
struct Job {
  int64_t line = 0;
  Text time;  // When it finished.
  int64_t session = 1;
  std::string kind;  // "flush" or "compaction".
  Count job;
  Text column_family;
  Text reason;
  Real seconds;
  Real cpu_seconds;
  Count input_level;  // The uppermost.
  Count output_level;
  Count input_files;
  Count output_files;
  Count input_bytes;  // Table files for a compaction, memtable data for a flush.
  Count write_bytes;  // Blobs included.
  Count blob_write_bytes;
  Count keys_in;
  Count keys_out;
  Count subcompactions;
  Text compression;
  Count proximal_write_bytes;  // The part of write_bytes that went to the level above the output.
  // Of the table file that a flush wrote. The sizes are before compression, and a key's includes
  // the 8 bytes that RocksDB adds.
  Count key_bytes, value_bytes, deletes;
  ROCKSBENCH_FIELDS(line, time, session, kind, job, column_family, reason, seconds, cpu_seconds,
                    input_level, output_level, input_files, output_files, input_bytes, write_bytes,
                    blob_write_bytes, keys_in, keys_out, subcompactions, compression,
                    proximal_write_bytes, key_bytes, value_bytes, deletes)
};

// One "Stalling writes" or "Stopping writes" message.
struct Stall {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  Text column_family;
  std::string cause;  // A key of stall_causes, such as "memtable-limit-stops".
  Count amount;       // The memtables, files or pending bytes that caused it.
  Count rate_bytes_per_sec;
  ROCKSBENCH_FIELDS(line, time, session, column_family, cause, amount, rate_bytes_per_sec)
};

struct ParsedOption {
  int64_t line = 0;
  int64_t session = 1;
  std::string scope;  // "db", "column_family", "table" or "db_bench".
  Text column_family;
  std::string name;
  std::string value;
  ROCKSBENCH_FIELDS(line, session, scope, column_family, name, value)
};

struct CacheRole {
  Count entries;
  Count size_bytes;
  ROCKSBENCH_FIELDS(entries, size_bytes)
};

struct BlockCache {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  Text column_family;
  std::string id;  // The same for column families that share the cache.
  Count capacity_bytes;
  Count usage_bytes;
  std::map<std::string, CacheRole> roles;  // "DataBlock", "IndexBlock", ...
  ROCKSBENCH_FIELDS(line, time, session, column_family, id, capacity_bytes, usage_bytes, roles)
};

// In the unit that its name gives: RocksDB's histograms hold times, sizes and counts.
struct Distribution {
  Count count;
  Real sum, min, mean, stddev, p50, p75, p95, p99, p999, p9999, max;
  ROCKSBENCH_FIELDS(count, sum, min, mean, stddev, p50, p75, p95, p99, p999, p9999, max)
};

// A "STATISTICS:" block.
struct ParsedStatistics {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  std::map<std::string, uint64_t> tickers;
  std::map<std::string, Distribution> histograms;
  ROCKSBENCH_FIELDS(line, time, session, tickers, histograms)
};

// db_bench's "Microseconds per read", or a level's file read latency.
struct ParsedHistogram {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  std::string name;  // "read", "write", ... or "L2 file read".
  Text benchmark;
  Text column_family;
  Count count;
  Real stddev_ns;
  Latency latency_ns;
  ROCKSBENCH_FIELDS(line, time, session, name, benchmark, column_family, count, stddev_ns,
                    latency_ns)
};

// db_bench's progress report for one thread, or a --report_file row, which covers all threads.
struct ParsedInterval {
  int64_t line = 0;
  Text time;
  Count thread;
  Real end_seconds;  // Since the benchmark began.
  Real seconds;
  Count ops;
  Real ops_per_sec;
  ROCKSBENCH_FIELDS(line, time, thread, end_seconds, seconds, ops, ops_per_sec)
};

// A Warning, and where it arose.
struct ParseWarning {
  std::string id;
  int64_t line = 0;
  std::string finding;  // Names the file and the line.
  std::string remedy;
  ROCKSBENCH_FIELDS(id, line, finding, remedy)
};

// One file or database folder. Each list is in the order of the text.
struct ParsedDocument {
  std::string kind;  // "log", "db_bench" or "report".
  std::string file;
  Text rocksdb_version;  // The first that is named.
  Text git_sha;
  std::vector<ParseWarning> warnings;
  std::vector<ParsedOption> options;
  std::vector<CompactionStats> compaction_stats;
  std::vector<DbStats> db_stats;
  std::vector<Job> jobs;
  std::vector<Stall> stalls;
  std::vector<BlockCache> block_caches;
  std::vector<ParsedStatistics> statistics;
  std::vector<ParsedHistogram> histograms;
  // `details` holds "version" and "date" where known. In a summary.tsv, "source" is the report
  // that the row came from. `counters` holds "bytes_per_sec".
  std::vector<Result> results;
  std::vector<ParsedInterval> intervals;
  ROCKSBENCH_FIELDS(kind, file, rocksdb_version, git_sha, warnings, options, compaction_stats,
                    db_stats, jobs, stalls, block_caches, statistics, histograms, results,
                    intervals)

  std::vector<std::string> files;  // Those that were read as one, in order.
};

}  // namespace rocksbench
