#pragma once

#include "parse/context.h"
#include "parse/level_table.h"

namespace rocksbench::parse {

// The text of the rocksdb.stats property: compaction tables, DB Stats and the block cache.
class StatsDumpParser {
 public:
  explicit StatsDumpParser(Context& context) : context_(context) {}

  // Takes a trimmed line, and says whether it belonged to a dump.
  bool Parse(std::string_view line);
  // Emits what is open. `warned` says that the caller has reported a cut here.
  void Close(bool warned = false);

 private:
  // Counters that only grow within a session.
  struct Progress {
    Real uptime_seconds;
    Count bytes;
  };

  bool ParseTitle(std::string_view line);
  bool ParseHeader(std::string_view line);
  void ParseRow(std::string_view line);
  bool ParseFamilyLine(std::string_view line);
  bool ParseDbLine(std::string_view line);
  bool ParseStallLine(std::string_view line);
  bool ParseCacheLine(std::string_view line);
  bool CheckWhole(bool matched);
  void EndTable();
  int64_t SessionAt(Progress& last, Progress now);

  Context& context_;
  Text title_family_;
  std::optional<LevelTable> table_;
  bool table_warned_ = false;
  int64_t table_end_line_ = 0;
  std::optional<CompactionStats> family_;
  std::optional<DbStats> db_;
  std::optional<BlockCache> cache_;
  Progress db_progress_;
  Progress default_family_progress_;
  int64_t progress_session_ = 1;
};

}  // namespace rocksbench::parse
