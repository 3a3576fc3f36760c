#include "parse/stats_dump.h"

#include "parse/scan.h"
#include "parse/stalls.h"

namespace rocksbench::parse {

bool StatsDumpParser::Parse(std::string_view line) {
  if (table_ && table_->HasLabel(line)) {
    ParseRow(line);
    return true;
  }
  if (ParseTitle(line)) return true;
  if ((family_ && ParseFamilyLine(line)) || (db_ && ParseDbLine(line)) || ParseStallLine(line) ||
      ParseCacheLine(line)) {
    EndTable();
    return true;
  }
  return ParseHeader(line);
}

void StatsDumpParser::Close(bool warned) {
  table_warned_ |= warned;
  EndTable();
  if (family_ && family_->column_family == "default") {
    family_->session =
        SessionAt(default_family_progress_, {family_->uptime_seconds, family_->write_bytes});
  }
  if (db_)
    db_->session = SessionAt(db_progress_, {db_->uptime_seconds, db_->cumulative.ingest_bytes});
  context_.EmitAndClear(family_);
  context_.EmitAndClear(db_);
  if (cache_) cache_->session = context_.session;
  context_.EmitAndClear(cache_);
}

// Excerpts and db_bench's output show a reopening only by counters that fall.
int64_t StatsDumpParser::SessionAt(Progress& last, Progress now) {
  const auto fell = [](auto before, auto after) { return after && after < before; };
  if (progress_session_ == context_.session &&
      (fell(last.uptime_seconds, now.uptime_seconds) || fell(last.bytes, now.bytes))) {
    context_.StartSession();
  }
  if (progress_session_ != context_.session) db_progress_ = default_family_progress_ = {};
  if (now.uptime_seconds) last = now;
  return progress_session_ = context_.session;
}

bool StatsDumpParser::ParseTitle(std::string_view line) {
  if (line.starts_with("** DB Stats **")) {
    Close();
    db_ = context_.Start<DbStats>();
    return true;
  }
  std::string_view family;
  if (!Match(line, "** Compaction Stats [{}] **", family)) return false;
  EndTable();
  title_family_ = family;
  return true;
}

bool StatsDumpParser::ParseHeader(std::string_view line) {
  std::optional<LevelTable> table = LevelTable::FromHeader(line);
  if (!table) return false;
  EndTable();
  const Text family = std::exchange(title_family_, {});
  if (!table->by_priority()) {
    Close();
    family_ = context_.Start<CompactionStats>();
    family_->column_family = family;
  } else if (!family_ || (family && family != family_->column_family)) {
    Close();  // An excerpt that lacks the table by level.
    return true;
  }
  table_ = std::move(table);
  table_warned_ = false;
  table_end_line_ = context_.line;
  return true;
}

void StatsDumpParser::ParseRow(std::string_view line) {
  constexpr size_t kMostRows = 1000;
  table_end_line_ = context_.line;
  std::optional<ParsedLevel> row = table_->ReadRow(line);
  auto& rows = table_->by_priority() ? family_->priorities : family_->levels;
  if (!row || rows.size() == kMostRows) {
    table_warned_ = true;
    context_.WarnOfDamage("row-dropped",
                          "This row of compaction stats is cut or does not fit its header, so it "
                          "was dropped.");
  } else if (row->level == "Sum") {
    family_->sum = std::move(row);
  } else if (row->level == "Int") {
    family_->interval = std::move(row);
    EndTable();
  } else {
    rows.push_back(std::move(*row));
  }
}

void StatsDumpParser::EndTable() {
  if (table_ && !table_->by_priority() && !family_->sum && !table_warned_) {
    const int64_t line = std::exchange(context_.line, table_end_line_);
    context_.WarnOfDamage(
        "table-cut", "The compaction stats stop before their Sum row, so levels may be missing.");
    context_.line = line;
  }
  table_.reset();
}

bool StatsDumpParser::CheckWhole(bool matched) {
  if (!matched) {
    context_.WarnOfDamage("line-broken",
                          "This line of statistics is cut or garbled, so figures are missing.");
  }
  return true;
}

bool StatsDumpParser::ParseFamilyLine(std::string_view line) {
  CompactionStats& stats = *family_;
  if (TakePrefix(line, "Uptime(secs):")) {
    return CheckWhole(
        Match(line, "{} total, {} interval", stats.uptime_seconds, stats.interval_seconds));
  }
  if (TakePrefix(line, "Flush(GB):")) {
    return CheckWhole(Match(line, "{}cumulative {}, interval {}", Skipped(),
                            FromGiB{stats.flush_bytes}, FromGiB{stats.interval_flush_bytes}));
  }
  if (TakePrefix(line, "AddFile(GB):")) {
    return CheckWhole(Match(line, " cumulative {},", FromGiB{stats.added_file_bytes}));
  }
  const bool cumulative = TakePrefix(line, "Cumulative compaction:");
  if (cumulative || TakePrefix(line, "Interval compaction:")) {
    return CheckWhole(Match(line, "{} write,{}write, {} read",
                            AsBytes{cumulative ? stats.write_bytes : stats.interval_write_bytes},
                            Skipped(),
                            AsBytes{cumulative ? stats.read_bytes : stats.interval_read_bytes}));
  }
  if (TakePrefix(line, "Blob file count:")) {
    Match(line, "{}garbage size: {}", Skipped(), AsBytes{stats.blob_garbage_bytes});
    return CheckWhole(
        Match(line, "{}, total size: {}", stats.blob_files, AsBytes{stats.blob_size_bytes}));
  }
  return Match(line, "Estimated pending compaction bytes: {}", stats.pending_compaction_bytes);
}

bool StatsDumpParser::ParseDbLine(std::string_view line) {
  if (TakePrefix(line, "Uptime(secs):")) {
    return CheckWhole(
        Match(line, "{} total, {} interval", db_->uptime_seconds, db_->interval_seconds));
  }
  const bool cumulative = TakePrefix(line, "Cumulative ");
  if (!cumulative && !TakePrefix(line, "Interval ")) return false;
  WriteStats& stats = cumulative ? db_->cumulative : db_->interval;
  if (TakePrefix(line, "writes:")) {
    return CheckWhole(Match(line, "{} writes, {} keys, {} {}ingest: {}", stats.writes,
                            stats.keys_written, stats.commit_groups, Skipped(),
                            AsBytes{stats.ingest_bytes}));
  }
  if (TakePrefix(line, "WAL:")) {
    // Before 6.22 the interval's figure is labelled MB, but it too holds GB.
    return CheckWhole(Match(line, "{} writes, {} syncs,{}written: {} {}B", stats.wal_writes,
                            stats.wal_syncs, Skipped(), FromGiB{stats.wal_bytes}, Skipped()));
  }
  if (TakePrefix(line, "stall:")) {
    return CheckWhole(Match(line, "{} H:M:S, {} percent", AsClock{stats.stall_seconds},
                            Scaled{stats.stall_fraction, 0.01}));
  }
  return false;
}

bool StatsDumpParser::ParseStallLine(std::string_view line) {
  const bool old_form = TakePrefix(line, "Stalls(count):");
  if (!old_form && !TakePrefix(line, "Write Stall (count):")) return false;
  // 8.1 and 8.2 leave out the line's end.
  const std::string_view counts =
      line.substr(0, std::min(line.find("Block cache "), line.find("**")));
  std::optional<CountMap> causes = old_form ? ReadOldStallCounts(counts) : ReadStallCounts(counts);
  CheckWhole(causes.has_value());
  if (causes && family_) {
    family_->stalls = 0;
    for (const auto& [cause, count] : *causes) Accumulate(family_->stalls, count);
    family_->stall_causes = std::move(*causes);
  } else if (causes && db_ && !old_form) {
    db_->stall_causes = std::move(*causes);
  }
  const std::string_view joined = line.substr(counts.size());
  if (!ParseCacheLine(joined)) ParseTitle(joined);
  return true;
}

bool StatsDumpParser::ParseCacheLine(std::string_view line) {
  if (!TakePrefix(line, "Block cache ")) return false;
  if (TakePrefix(line, "entry stats(count,size,portion):")) {
    std::string_view name;
    if (cache_) cache_->roles.clear();
    for (CacheRole role; cache_ && !line.empty();) {
      if (!Match(line, " {}({},{},{}%){}", name, role.entries, AsBytes{role.size_bytes}, Skipped(),
                 line)) {
        return CheckWhole(false);
      }
      cache_->roles[std::string(name)] = role;
    }
    return true;
  }
  auto cache = context_.Start<BlockCache>();
  std::string_view id;
  if (!Match(line, "{} capacity: {}", id, AsBytes{cache.capacity_bytes})) return false;
  Match(line, "{}usage: {}", Skipped(), AsBytes{cache.usage_bytes});
  cache.id = id;
  if (family_) cache.column_family = family_->column_family;
  context_.EmitAndClear(cache_);
  cache_ = std::move(cache);
  return true;
}

}  // namespace rocksbench::parse
