#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "report/format.h"
#include "report/tables.h"

namespace rocksbench {
namespace {

struct FigureTableSpec {
  std::string_view name;
  const char* title;
  const char* needs;  // A step is listed when some arm has one of these figures above zero.
  const char* figures;
  int64_t (*missed)(const Cell&) = nullptr;
};

constexpr FigureTableSpec kFigureTables[] = {
    {"latency", "Latency percentiles", "p50_ns", "p50_ns,p75_ns,p99_ns,p999_ns,p9999_ns,max_ns"},
    {"load", "Latency from the scheduled start, and service time", "target_ops_per_sec",
     "target_ops_per_sec,ops_per_sec,p50_ns,p99_ns,service_p50_ns,service_p99_ns",
     MissedTrials<&Result::rate>},
    {"background", "Background writes", "writer_ops_per_sec,writer_target_ops_per_sec",
     "writer_target_ops_per_sec,writer_ops_per_sec,writer_p99_ns", MissedTrials<&Result::writer>},
    {"reads", "Reads", "found_ratio,cache_lookups_per_op,checksums_per_op",
     "found_ratio,cache_lookups_per_op,cache_hit_ratio,data_block_hits_per_op,checksums_per_op,"
     "storage_read_bytes_per_op"},
    {"compaction", "Flush and compaction totals", "flush_bytes,compaction_bytes",
     "ingest_bytes,flush_bytes,compaction_bytes,w_amp,job_seconds,job_cpu_seconds,stall_ratio"},
    {"wal", "Write-ahead log", "keys_written",
     "keys_written,ingest_bytes,wal_bytes,wal_bytes_per_write,cpu_ns_per_write"},
    {"io", "CPU, storage IO and memory", "cpu_ns_per_op",
     "cpu_ns_per_op,storage_read_bytes_per_op,storage_write_bytes_per_op,context_switches_per_op,"
     "peak_rss_bytes,size_bytes"},
};

std::vector<Column> FigureColumns(const std::vector<std::string>& figures) {
  std::vector<Column> columns;
  columns.reserve(figures.size());
  for (const std::string& name : figures)
    columns.push_back({std::string(FindFigure(name).heading)});
  return columns;
}

std::vector<Entry> FigureEntries(const Cell& cell, const std::vector<std::string>& figures) {
  std::vector<Entry> entries;
  entries.reserve(figures.size());
  for (const std::string& name : figures) {
    entries.push_back({FormatFigure(FindFigure(name).unit, MeanOf(cell, name))});
  }
  return entries;
}

}  // namespace

Table FigureTable(const RunView& view, std::string_view name) {
  const FigureTableSpec& spec = *std::ranges::find(kFigureTables, name, &FigureTableSpec::name);
  const std::vector<std::string> figures = Split(spec.figures, ','), needs = Split(spec.needs, ',');
  std::set<const Comparison*> listed;
  for (const Comparison& comparison : view.analysis.comparisons) {
    const auto has = [&](const std::string& figure) { return AnyArmHas(comparison, figure); };
    if (std::ranges::any_of(needs, has)) listed.insert(&comparison);
  }
  std::vector<Column> columns = FigureColumns(figures);
  columns.push_back({"rate", false});
  Table table = CellTable(view, spec.title, columns, [&](const Comparison& all, const Cell& cell) {
    if (cell.trials == 0 || !listed.contains(&all)) return std::vector<Entry>();
    std::vector<Entry> row = FigureEntries(cell, figures);
    Entry& rate = row.emplace_back();
    if (const int64_t missed = spec.missed != nullptr ? spec.missed(cell) : 0; missed > 0) {
      rate = {fmt::format("MISSED in {} of {}", missed, cell.trials), Tone::kBad};
    }
    return row;
  });
  const bool explains =
      name == "load" ||
      (name == "reads" && std::ranges::any_of(view.analysis.comparisons, CacheSizesDiffer));
  if (!view.Wants(name) && !explains) table.brief_rows = 0;
  return table;
}

Table CountersTable(const RunView& view) {
  const std::vector<std::string> figures = {"versions_skipped_per_op", "tombstones_skipped_per_op",
                                            "size_bytes"};
  std::set<std::string> counters;
  for (const Comparison& comparison : view.analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      for (const auto& [name, mean] : MeanCounters(cell)) counters.insert(name);
    }
  }
  std::vector<Column> columns = FigureColumns(figures);
  for (const std::string& name : counters) columns.push_back({name});
  Table table = CellTable(
      view, "Skipped entries, space and workload counters", columns,
      [&](const Comparison&, const Cell& cell) {
        if (cell.trials == 0) return std::vector<Entry>();
        std::vector<Entry> row = FigureEntries(cell, figures);
        const std::map<std::string, double> means = MeanCounters(cell);
        for (const std::string& name : counters) {
          const auto mean = means.find(name);
          row.push_back(
              {FormatFigure(UnitOfCounter(name), mean == means.end() ? Real() : mean->second)});
        }
        return row;
      });
  if (!view.Wants("counters")) table.brief_rows = 0;
  return table;
}

}  // namespace rocksbench
