#include "logs/log_summary.h"
#include "logs/stall_remedy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

namespace rocksbench {
namespace {

// RocksDB prints totals in hundredths of a GiB.
constexpr double kPrintedStep = 0x1p30 / 100;

struct LogSession {
  std::map<std::string, const CompactionStats*> tables;  // Each column family's last whole one.
  const DbStats* db_stats = nullptr;
  std::vector<const Job*> jobs;
  std::vector<const Stall*> stalls;
};

// By column family, then by level.
using LevelTotals = std::map<std::string, std::map<std::string, LevelFigures, LevelOrder>>;

template <class T, class U>
void AddKnown(std::optional<T>& total, const std::optional<U>& value) {
  if (value) total = total.value_or(0) + *value;
}

LevelFigures& LevelIn(LevelTotals& totals, const std::string& family, const std::string& name) {
  LevelFigures& level = totals[family][name];
  level.level = name;
  return level;
}

std::map<int64_t, LogSession> SessionsOf(const ParsedDocument& document) {
  std::map<int64_t, LogSession> sessions;
  for (const CompactionStats& table : document.compaction_stats) {
    if (table.sum) sessions[table.session].tables[table.column_family.value_or("")] = &table;
  }
  for (const DbStats& stats : document.db_stats) {
    if (stats.cumulative.ingest_bytes) sessions[stats.session].db_stats = &stats;
  }
  for (const Job& job : document.jobs) {
    // A LOG that has rolled may open with the bare end of a job.
    if (job.write_bytes || job.column_family) sessions[job.session].jobs.push_back(&job);
  }
  for (const Stall& stall : document.stalls) sessions[stall.session].stalls.push_back(&stall);
  return sessions;
}

// Returns the bytes that users wrote, as far as they were flushed.
Count AddJobs(const LogSession& session, LevelTotals& totals, LogSummary& summary) {
  Count ingest = 0;
  bool ingest_known = true;
  for (const Job* job : session.jobs) {
    const bool flush = job->kind == "flush";
    const Count output = flush ? 0 : job->output_level;
    const std::string family = job->column_family.value_or("unknown");
    Count written = job->write_bytes;
    if (output > 0 && written && job->proximal_write_bytes > 0) {
      AddKnown(LevelIn(totals, family, fmt::format("L{}", *output - 1)).write_bytes,
               job->proximal_write_bytes);
      *written -= *job->proximal_write_bytes;
    }
    LevelFigures& level = LevelIn(totals, family, output ? fmt::format("L{}", *output) : "unknown");
    AddKnown(level.jobs, Count(1));
    AddKnown(level.read_bytes, flush ? Count(0) : job->input_bytes);
    AddKnown(level.write_bytes, written);
    AddKnown(level.seconds, job->seconds);
    AddKnown(level.cpu_seconds, job->cpu_seconds);
    if (job->compression && written) level.codec_bytes[*job->compression] += *written;
    AddKnown(summary.write_bytes, job->write_bytes);
    if (!flush) continue;
    AddKnown(summary.flush_bytes, job->write_bytes);
    AddKnown(ingest, job->input_bytes);
    ingest_known &= job->input_bytes.has_value();
  }
  return ingest_known ? ingest : Count();
}

Count WrittenBy(const CompactionStats& table) {
  return table.write_bytes ? table.write_bytes : table.sum->write_bytes;
}

Count AddTables(const LogSession& session, LevelTotals& totals, LogSummary& summary) {
  for (const auto& [family, table] : session.tables) {
    for (const ParsedLevel& row : table->levels) {
      LevelFigures& level = LevelIn(totals, family, row.level);
      AddKnown(level.jobs, row.jobs);
      AddKnown(level.read_bytes, row.read_bytes);
      AddKnown(level.write_bytes, row.write_bytes);
      AddKnown(level.seconds, row.seconds);
      AddKnown(level.cpu_seconds, row.cpu_seconds);
    }
    AddKnown(summary.write_bytes, WrittenBy(*table));
    AddKnown(summary.flush_bytes, table->flush_bytes);
  }
  return session.db_stats != nullptr ? session.db_stats->cumulative.ingest_bytes : Count();
}

// Only tables tell moves and contents. Those of a table that later jobs have outdated are left out.
void AddContents(const LogSession& session, bool current, LevelTotals& totals) {
  for (auto& [family, levels] : totals) {
    for (auto& [order, level] : levels) level.files = level.size_bytes = std::nullopt;
  }
  if (!current) return;
  for (const auto& [family, table] : session.tables) {
    for (const ParsedLevel& row : table->levels) {
      LevelFigures& level = LevelIn(totals, family, row.level);
      AddKnown(level.moved_bytes, row.moved_bytes);
      level.files = row.files;
      level.size_bytes = row.size_bytes;
    }
  }
}

// A dump counts the stalls since the opening, even those whose messages have rolled away.
std::vector<StallCause> CountStalls(const std::map<int64_t, LogSession>& sessions) {
  std::map<std::pair<Text, std::string>, StallCause> by_name;
  for (const auto& [number, session] : sessions) {
    const auto add = [&, number = number](const Text& family, const CountMap& counts) {
      for (const auto& [cause, count] : counts) {
        if (count <= 0) continue;
        StallCause& total = by_name[{family, cause}];
        total = {cause, family, total.stalls + count, "", number};
      }
    };
    std::map<Text, Text> counted_until;
    for (const auto& [family, table] : session.tables) {
      add(table->column_family, table->stall_causes);
      if (!table->stall_causes.empty()) counted_until[table->column_family] = table->time;
    }
    if (session.db_stats != nullptr) add({}, session.db_stats->stall_causes);
    for (const Stall* stall : session.stalls) {
      if (stall->time > counted_until[stall->column_family])
        add(stall->column_family, {{stall->cause, 1}});
    }
  }
  std::vector<StallCause> causes;
  causes.reserve(by_name.size());
  for (const auto& [name, cause] : by_name) causes.push_back(cause);
  std::ranges::stable_sort(causes, std::greater(), &StallCause::stalls);
  return causes;
}

// Only dumps tell for how long writes stalled.
void AddStallTime(const LogSession& session, LogSummary& summary) {
  const Text dumped = session.db_stats != nullptr ? session.db_stats->time : Text();
  summary.stalls_after_dump += std::ranges::count_if(
      session.stalls, [&](const Stall* stall) { return stall->time > dumped; });
  if (session.db_stats == nullptr) return;
  AddKnown(summary.uptime_seconds, session.db_stats->uptime_seconds);
  AddKnown(summary.stall_seconds, session.db_stats->cumulative.stall_seconds);
  if (!dumped) return;
  Text last = dumped;
  if (!session.jobs.empty()) last = std::max(last, session.jobs.back()->time);
  if (!session.stalls.empty()) last = std::max(last, session.stalls.back()->time);
  AddKnown(summary.seconds_after_dump,
           Real(SecondsOf(last).value_or(0) - SecondsOf(dumped).value_or(0)));
}

std::optional<LogReads> ReadsOf(const ParsedDocument& document) {
  for (auto block = document.statistics.rbegin(); block != document.statistics.rend(); ++block) {
    const auto ticker = [&](const std::string& name) {
      const auto found = block->tickers.find("rocksdb." + name);
      return found == block->tickers.end() ? 0.0 : static_cast<double>(found->second);
    };
    const double lookups =
        ticker("number.keys.read") + ticker("number.multiget.keys.read") + ticker("number.db.seek");
    if (lookups == 0) continue;
    const double hits = ticker("block.cache.data.hit");
    LogReads reads{.lookups = static_cast<int64_t>(std::min(lookups, 9e18)),
                   .data_block_hit_ratio = Divide(hits, hits + ticker("block.cache.data.miss"))};
    if (const auto get = block->histograms.find("rocksdb.db.get.micros");
        get != block->histograms.end()) {
      constexpr double kMicrosPerNano = 1e-3;
      reads.get_p50_ns = Divide(get->second.p50, kMicrosPerNano);
      reads.get_p99_ns = Divide(get->second.p99, kMicrosPerNano);
    }
    std::map<std::string, int64_t> caches;
    for (const BlockCache& cache : document.block_caches) {
      if (cache.session == block->session) caches[cache.id] = cache.capacity_bytes.value_or(0);
    }
    for (const auto& [id, capacity] : caches) AddKnown(reads.cache_capacity_bytes, Count(capacity));
    return reads;
  }
  return {};
}

// A job's bytes are spread evenly over the time that it ran.
void AddActivity(const ParsedDocument& document, LogSummary& summary) {
  constexpr size_t kStretches = 120;
  struct Event {
    double from, to, bytes;
    bool stall;
  };
  std::vector<Event> events;
  for (const Job& job : document.jobs) {
    if (const Real end = SecondsOf(job.time)) {
      const double seconds = std::max(0.0, job.seconds.value_or(0));
      events.push_back({*end - seconds, *end, static_cast<double>(job.write_bytes.value_or(0))});
    }
  }
  if (events.size() < 2) return;
  for (const Stall& stall : document.stalls) {
    if (const Real time = SecondsOf(stall.time)) events.push_back({*time, *time, 0, true});
  }
  const double start = std::ranges::min(events, {}, &Event::from).from;
  const double length = (std::ranges::max(events, {}, &Event::to).to - start) / kStretches;
  if (!(length > 0)) return;
  summary.activity_start = start;
  std::vector<LogStretch>& stretches = summary.activity;
  stretches.resize(kStretches);
  for (size_t i = 0; i < kStretches; ++i) stretches[i].end_seconds = (i + 1) * length;
  for (const Event& event : events) {
    const double from = (event.from - start) / length, to = (event.to - start) / length;
    const size_t last = std::min<size_t>(to, kStretches - 1);
    for (size_t i = std::min<size_t>(from, last); i <= last; ++i) {
      const double overlap = std::min(to, i + 1.0) - std::max<double>(from, i);
      stretches[i].write_bytes_per_sec +=
          (to > from ? overlap / (to - from) : 1) * event.bytes / length;
      stretches[i].stalled |= event.stall;
    }
  }
}

void AddClockTimes(const ParsedDocument& document, LogSummary& summary) {
  std::map<int64_t, std::string> first_by_session;
  const auto note = [&](const auto& records) {
    for (const auto& record : records) {
      if (!record.time) continue;
      std::string& first = first_by_session.try_emplace(record.session, *record.time).first->second;
      first = std::min(first, *record.time);
      summary.last_time = std::max(summary.last_time, record.time);
    }
  };
  note(document.jobs);
  note(document.stalls);
  note(document.db_stats);
  for (const auto& [session, time] : first_by_session) {
    if (summary.first_time) {
      summary.reopened.push_back(time);
    } else {
      summary.first_time = time;
    }
  }
}

}  // namespace

Real SecondsOf(const Text& time) {
  std::tm fields{};
  const char* fraction = time ? strptime(time->c_str(), "%Y-%m-%dT%H:%M:%S", &fields) : nullptr;
  return fraction == nullptr ? Real() : timegm(&fields) + std::strtod(fraction, nullptr);
}

RankedFamilies RankFamilies(const LogSummary& log) {
  constexpr size_t kMostLeading = 5;
  constexpr double kNearlyAll = 0.9;
  std::multimap<double, const FamilySummary*, std::greater<>> by_bytes;
  double total = 0, shown = 0;
  for (const FamilySummary& family : log.column_families) {
    double bytes = 0;
    for (const LevelFigures& level : family.levels) bytes += level.write_bytes.value_or(0);
    by_bytes.emplace(bytes, &family);
    total += bytes;
  }
  RankedFamilies ranked;
  for (const auto& [bytes, family] : by_bytes) {
    const bool busy = ranked.leading.size() < kMostLeading && shown <= kNearlyAll * total;
    const bool stalled = !log.stall_causes.empty() &&
                         log.stall_causes.front().column_family == family->column_family;
    (by_bytes.size() <= kMostLeading || busy || stalled ? ranked.leading : ranked.others)
        .push_back(family);
    shown += bytes;
  }
  return ranked;
}

std::optional<LogSummary> SummariseLog(const ParsedDocument& document) {
  const std::map<int64_t, LogSession> sessions = SessionsOf(document);
  const std::optional<LogReads> reads = ReadsOf(document);
  if (sessions.empty() && document.kind != "log" && !reads) return {};
  LogSummary summary{
      .file = document.file, .rocksdb_version = document.rocksdb_version, .files = document.files};
  LevelTotals totals;
  bool ingest_known = true;
  for (const auto& [number, session] : sessions) {
    double by_jobs = 0, by_tables = 0;
    for (const Job* job : session.jobs) by_jobs += job->write_bytes.value_or(0);
    for (const auto& [family, table] : session.tables) by_tables += WrittenBy(*table).value_or(0);
    const double slack = 0.02 * by_tables + kPrintedStep * session.tables.size();
    const bool use_jobs = !session.jobs.empty() && by_jobs >= by_tables - slack;
    const Count ingest = (use_jobs ? AddJobs : AddTables)(session, totals, summary);
    AddContents(session, !use_jobs || (by_tables > 0 && by_tables >= by_jobs - slack), totals);
    AddKnown(summary.ingest_bytes, ingest);
    const bool tables_count_jobs = std::ranges::any_of(
        session.tables, [](const auto& entry) { return entry.second->sum->jobs > 0; });
    if (by_jobs > 0 || by_tables > 0 || tables_count_jobs) {
      const std::string source = use_jobs ? "jobs" : "tables";
      summary.source = summary.source.value_or(source) == source ? source : "both";
      ingest_known &= ingest.has_value() || by_jobs + by_tables == 0;
    }
    AddStallTime(session, summary);
  }
  if (!ingest_known) summary.ingest_bytes.reset();
  // A quotient of two totals that are mostly rounding would mislead.
  if (summary.source == "jobs" || summary.write_bytes >= 5 * kPrintedStep) {
    summary.w_amp = Divide(summary.write_bytes, summary.ingest_bytes);
    summary.w_amp_of_flushed = Divide(summary.write_bytes, summary.flush_bytes);
  }
  for (const auto& [family, levels] : totals) {
    FamilySummary entry{family};
    for (const auto& [order, level] : levels) {
      AddKnown(summary.job_seconds, level.seconds);
      if (level.InUse()) entry.levels.push_back(level);
    }
    if (!entry.levels.empty()) summary.column_families.push_back(std::move(entry));
  }
  summary.stall_causes = CountStalls(sessions);
  for (StallCause& cause : summary.stall_causes) cause.remedy = StallRemedy(cause, document);
  if (IsCorruptStallTime(summary.stall_seconds.value_or(0)) ||
      (summary.stall_seconds == 0 && summary.stalls_after_dump > 0)) {
    summary.stall_seconds.reset();
  }
  summary.reads = reads;
  summary.can_be_imitated = document.kind == "log" && document.file != "-";
  AddActivity(document, summary);
  AddClockTimes(document, summary);
  return summary;
}

}  // namespace rocksbench
