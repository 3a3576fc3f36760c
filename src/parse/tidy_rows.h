#pragma once

#include "parse/parse.h"

// The flat tables that --table names. A row is the fields of one or two records, after the file.
namespace rocksbench::parse {

struct LevelRowKey {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  Text column_family;
  Real uptime_seconds;
  std::string_view scope;  // "level", "sum", "interval" or "priority".
  ROCKSBENCH_FIELDS(line, time, session, column_family, uptime_seconds, scope)
};

struct StallRow {
  int64_t line = 0;
  Text time;
  int64_t session = 1;
  Text column_family;
  std::string_view source;  // "message" is one stall; "dump" counts those of the session so far.
  std::string_view cause;
  int64_t count = 1;
  Count amount;
  Count rate_bytes_per_sec;
  ROCKSBENCH_FIELDS(line, time, session, column_family, source, cause, count, amount,
                    rate_bytes_per_sec)
};

struct ResultRow {
  std::string_view benchmark;
  bool valid = true;
  Text version, date, source;
  Count threads, ops, found;
  Real seconds, ops_per_sec, bytes_per_sec, thread_ns_per_op;
  Real p50_ns, p75_ns, p99_ns, p999_ns, p9999_ns, max_ns;
  Real w_amp;
  Count size_bytes, blob_size_bytes, blob_read_bytes, blob_write_bytes, stalls;
  Real stall_seconds, uptime_seconds;
  std::map<std::string, double> counters;
  TextMap details;
  ROCKSBENCH_FIELDS(benchmark, valid, version, date, source, threads, ops, found, seconds,
                    ops_per_sec, bytes_per_sec, thread_ns_per_op, p50_ns, p75_ns, p99_ns, p999_ns,
                    p9999_ns, max_ns, w_amp, size_bytes, blob_size_bytes, blob_read_bytes,
                    blob_write_bytes, stalls, stall_seconds, uptime_seconds, counters, details)
};

ResultRow Flatten(const Result& result);

enum class Table { kLevels, kJobs, kStalls, kResults, kOptions, kIntervals };

// Calls row(records...) once, with empty records of the table's types.
template <class Row>
void WithBlankRow(Table table, Row&& row) {
  switch (table) {
    case Table::kLevels:
      return row(LevelRowKey(), ParsedLevel());
    case Table::kJobs:
      return row(Job());
    case Table::kStalls:
      return row(StallRow());
    case Table::kResults:
      return row(ResultRow());
    case Table::kOptions:
      return row(ParsedOption());
    case Table::kIntervals:
      return row(ParsedInterval());
  }
}

// Calls row(records...) for each row that `record` gives the table.
template <class T, class Row>
void ForEachRow(Table table, const T& record, Row&& row) {
  if constexpr (std::is_same_v<T, CompactionStats>) {
    if (table == Table::kLevels) {
      LevelRowKey key{record.line, record.time, record.session, record.column_family,
                      record.uptime_seconds};
      const auto level_row = [&](std::string_view scope, const ParsedLevel& level) {
        key.scope = scope;
        row(key, level);
      };
      for (const ParsedLevel& level : record.levels) level_row("level", level);
      if (record.sum) level_row("sum", *record.sum);
      if (record.interval) level_row("interval", *record.interval);
      for (const ParsedLevel& priority : record.priorities) level_row("priority", priority);
    }
  }
  if constexpr (requires { record.stall_causes; }) {
    if (table != Table::kStalls) return;
    StallRow stall{record.line, record.time, record.session, {}, "dump"};
    if constexpr (requires { record.column_family; }) stall.column_family = record.column_family;
    for (const auto& cause : record.stall_causes) {
      std::tie(stall.cause, stall.count) = cause;
      row(stall);
    }
  } else if constexpr (std::is_same_v<T, Stall>) {
    if (table != Table::kStalls) return;
    row(StallRow{record.line, record.time, record.session, record.column_family, "message",
                 record.cause, 1, record.amount, record.rate_bytes_per_sec});
  } else if constexpr (std::is_same_v<T, Result>) {
    if (table == Table::kResults) row(Flatten(record));
  } else if constexpr (std::is_same_v<T, Job>) {
    if (table == Table::kJobs) row(record);
  } else if constexpr (std::is_same_v<T, ParsedOption>) {
    if (table == Table::kOptions) row(record);
  } else if constexpr (std::is_same_v<T, ParsedInterval>) {
    if (table == Table::kIntervals) row(record);
  }
}

}  // namespace rocksbench::parse
