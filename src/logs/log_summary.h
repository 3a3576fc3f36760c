#pragma once

#include "analysis/cell_figures.h"
#include "records/parsed.h"

namespace rocksbench {

struct FamilySummary {
  std::string column_family;
  std::vector<LevelFigures> levels;
  ROCKSBENCH_FIELDS(column_family, levels)
};

struct StallCause {
  std::string cause;
  Text column_family;  // Empty for a cause that stops them all.
  int64_t stalls = 0;  // The last stats dump's count, and one for each message after it.
  std::string remedy;
  ROCKSBENCH_FIELDS(cause, column_family, stalls, remedy)

  int64_t last_session = 0;
};

// From the last statistics in the file, which RocksDB prints only when they are switched on.
struct LogReads {
  int64_t lookups = 0;  // Keys that Get and MultiGet asked for, and seeks.
  Real get_p50_ns, get_p99_ns;
  Real data_block_hit_ratio;  // Compactions' lookups count too.
  Count cache_capacity_bytes;
  ROCKSBENCH_FIELDS(lookups, get_p50_ns, get_p99_ns, data_block_hit_ratio, cache_capacity_bytes)
};

struct LogStretch {
  double end_seconds = 0;  // Since the first job began.
  double write_bytes_per_sec = 0;
  bool stalled = false;
};

// Where a LOG's bytes and time went, over all its sessions.
struct LogSummary {
  std::string file;
  Text rocksdb_version;
  // "jobs" where the file's flush and compaction events cover as much as its tables do, since they
  // are exact; "tables" for the last cumulative ones; "both" when sessions differ in this.
  Text source;
  Count ingest_bytes;
  Count flush_bytes;
  Count write_bytes;      // Flushes included.
  Real w_amp;             // write_bytes / ingest_bytes
  Real w_amp_of_flushed;  // write_bytes / flush_bytes, as RocksDB's Sum row has it.
  Real job_seconds;
  Real uptime_seconds;      // This and the next run up to the last stats dump.
  Real stall_seconds;       // Empty when the dumps time none of the stalls.
  Real seconds_after_dump;  // From there to the last job or stall.
  int64_t stalls_after_dump = 0;
  std::vector<FamilySummary> column_families;
  std::vector<StallCause> stall_causes;  // The commonest first.
  std::optional<LogReads> reads;
  std::vector<std::string> files;  // Those that were read, in order.
  Text first_time, last_time;      // Of its jobs, stalls and stats dumps, by the LOG's own clock.
  std::vector<std::string> reopened;  // The first such time of each later opening.
  ROCKSBENCH_FIELDS(file, rocksdb_version, source, ingest_bytes, flush_bytes, write_bytes, w_amp,
                    w_amp_of_flushed, job_seconds, uptime_seconds, stall_seconds,
                    seconds_after_dump, stalls_after_dump, column_families, stall_causes, reads,
                    files, first_time, last_time, reopened)

  std::vector<LogStretch> activity;  // Of equal lengths; empty with fewer than two jobs.
  double activity_start = 0;         // As SecondsOf gives it.
  bool can_be_imitated = false;      // It is a LOG that --from-log can read again.
};

// Seconds since 1970, as if the LOG's local time were UTC.
Real SecondsOf(const Text& time);

struct RankedFamilies {
  std::vector<const FamilySummary*> leading, others;  // Each with the busiest first.
};

// Of many column families, the few that wrote nearly everything lead, with any that stalled most.
RankedFamilies RankFamilies(const LogSummary& log);

// Empty for db_bench output without stats, and for reports.
std::optional<LogSummary> SummariseLog(const ParsedDocument& document);

}  // namespace rocksbench
