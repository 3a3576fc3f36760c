#pragma once

#include "analysis/figures.h"
#include "records/parsed.h"

namespace rocksbench {

struct FamilySummary {
  std::string column_family;
  std::vector<LevelFigures> levels;
  ROCKSBENCH_FIELDS(column_family, levels)
};

struct StallCause {
  std::string cause;
  Count stalls;          // By RocksDB's counters, up to its last stats dump.
  int64_t messages = 0;  // "Stalling writes" and "Stopping writes" lines.
  std::string remedy;
  ROCKSBENCH_FIELDS(cause, stalls, messages, remedy)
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
  Real uptime_seconds;  // This and the next run up to the last stats dump.
  Real stall_seconds;
  std::vector<FamilySummary> column_families;
  std::vector<StallCause> stall_causes;  // The commonest first.
  ROCKSBENCH_FIELDS(file, rocksdb_version, source, ingest_bytes, flush_bytes, write_bytes, w_amp,
                    w_amp_of_flushed, job_seconds, uptime_seconds, stall_seconds, column_families,
                    stall_causes)

  std::vector<LogStretch> activity;  // Of equal lengths; empty with fewer than two jobs.
};

// Empty for db_bench output without stats, and for reports.
std::optional<LogSummary> SummariseLog(const ParsedDocument& document);

}  // namespace rocksbench
