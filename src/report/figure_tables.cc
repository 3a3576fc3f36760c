#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/wording.h"
#include "records/operation_kinds.h"
#include "report/format.h"
#include "report/tables.h"

namespace rocksbench {
namespace {

struct FigureTableSpec {
  std::string_view name;
  const char* title;
  std::vector<Figure> needs;  // A step is listed when some arm has one of these figures above zero.
  std::vector<Figure> figures;
  int64_t (*missed)(const Cell&) = nullptr;
};

const FigureTableSpec& FindFigureTable(std::string_view name) {
  using enum Figure;
  static const FigureTableSpec tables[] = {
      {"latency",
       "Latency percentiles",
       {kP50Ns},
       {kP50Ns, kP75Ns, kP99Ns, kP999Ns, kP9999Ns, kMaxNs}},
      {"load",
       "Latency from the scheduled start, and service time",
       {kTargetOpsPerSec},
       {kTargetOpsPerSec, kOpsPerSec, kP50Ns, kP99Ns, kServiceP50Ns, kServiceP99Ns},
       MissedTrials<&Result::rate>},
      {"background",
       "Background writes",
       {kWriterOpsPerSec, kWriterTargetOpsPerSec},
       {kWriterTargetOpsPerSec, kWriterOpsPerSec, kWriterP99Ns},
       MissedTrials<&Result::writer>},
      {"reads",
       "Reads",
       {kFoundRatio, kCacheLookupsPerOp, kChecksumsPerOp},
       {kFoundRatio, kCacheLookupsPerOp, kCacheHitRatio, kDataBlockHitsPerOp, kChecksumsPerOp,
        kStorageReadBytesPerOp}},
      {"compaction",
       "Flush and compaction totals",
       {kFlushBytes, kCompactionBytes},
       {kIngestBytes, kFlushBytes, kCompactionBytes, kWAmp, kJobSeconds, kJobCpuSeconds,
        kStallRatio}},
      {"wal",
       "Write-ahead log",
       {kKeysWritten},
       {kKeysWritten, kIngestBytes, kWalBytes, kWalBytesPerWrite, kCpuNsPerWrite}},
      {"io",
       "CPU, storage IO and memory",
       {kCpuNsPerOp},
       {kCpuNsPerOp, kStorageReadBytesPerOp, kStorageWriteBytesPerOp, kContextSwitchesPerOp,
        kPeakRssBytes, kSizeBytes}},
  };
  return *std::ranges::find(tables, name, &FigureTableSpec::name);
}

std::vector<Column> FigureColumns(const std::vector<Figure>& figures) {
  std::vector<Column> columns;
  columns.reserve(figures.size());
  for (const Figure figure : figures) columns.push_back({std::string(InfoOf(figure).heading)});
  return columns;
}

std::vector<Entry> FigureEntries(const Cell& cell, const std::vector<Figure>& figures) {
  std::vector<Entry> entries;
  entries.reserve(figures.size());
  for (const Figure figure : figures) {
    entries.push_back(FigureEntry(InfoOf(figure).unit, MeanOf(cell, figure)));
  }
  return entries;
}

// Empty where the cell did none of this kind.
std::vector<Entry> OperationEntries(const Cell& cell, const std::string& kind) {
  const auto mean = [&](const auto& read) {
    return MeanOver(cell, [&](const Result& result) {
      const auto stats = result.operations.find(kind);
      return stats == result.operations.end() ? Real() : read(result, stats->second);
    });
  };
  const Real share = mean([](const Result& result, const OperationStats& stats) {
    return Divide(stats.ops, result.calls);
  });
  if (!(share > 0)) return {};
  std::vector<Entry> entries = {FigureEntry(Unit::kShare, share)};
  for (const auto member : {&Latency::p50, &Latency::p99, &Latency::p999, &Latency::max}) {
    entries.push_back(
        FigureEntry(Unit::kNanoseconds, mean([&](const Result&, const OperationStats& stats) {
                      return stats.latency_ns.*member;
                    })));
  }
  return entries;
}

}  // namespace

Table FigureTable(const RunView& view, std::string_view name) {
  const FigureTableSpec& spec = FindFigureTable(name);
  std::set<const Comparison*> listed;
  for (const Comparison& comparison : view.analysis.comparisons) {
    const auto has = [&](Figure figure) { return AnyArmHas(comparison, figure); };
    if (std::ranges::any_of(spec.needs, has)) listed.insert(&comparison);
  }
  std::vector<Column> columns = FigureColumns(spec.figures);
  columns.push_back({"rate", false});
  Table table = CellTable(view, spec.title, columns, [&](const Comparison& all, const Cell& cell) {
    if (cell.trials == 0 || !listed.contains(&all)) return std::vector<Entry>();
    std::vector<Entry> row = FigureEntries(cell, spec.figures);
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

Table OperationsTable(const RunView& view) {
  const bool one_arm = view.arms.labels.size() == 1;
  Table table{"Latency by kind of operation",
              FigureColumns({Figure::kP50Ns, Figure::kP99Ns, Figure::kP999Ns, Figure::kMaxNs})};
  table.columns.insert(table.columns.begin(),
                       {{one_arm ? "kind" : view.arms.heading, false}, {"share"}});
  std::set<std::string> scan_lengths;
  for (const Comparison& comparison : view.analysis.comparisons) {
    for (const std::string_view name : kOperationKinds) {
      const std::string kind(name);
      for (size_t arm = 0; arm < comparison.cells.size(); ++arm) {
        Row row{comparison.Name() + (one_arm ? "" : ": " + kind),
                OperationEntries(comparison.cells[arm], kind)};
        if (row.entries.empty()) continue;
        row.entries.insert(row.entries.begin(), {one_arm ? kind : view.arms.labels[arm]});
        table.rows.push_back(std::move(row));
      }
    }
    for (const Cell& cell : comparison.cells) {
      ForEachResult(cell, [&](const Result& result) {
        const auto assumed = result.details.find(std::string(kAssumedScanLength));
        if (assumed != result.details.end()) scan_lengths.insert(assumed->second);
      });
    }
  }
  if (!scan_lengths.empty()) {
    table.footnotes = {
        fmt::format("A trace holds no Next or Prev, so each scan read scan_length entries: {}.",
                    ListOf({scan_lengths.begin(), scan_lengths.end()}))};
  }
  // One kind repeats the results, and a long list would push them off the screen.
  if (table.rows.size() > table.brief_rows / 2 ||
      (table.rows.size() == view.arms.labels.size() && scan_lengths.empty()))
    table.brief_rows = 0;
  return table;
}

Table CountersTable(const RunView& view) {
  const std::vector<Figure> figures = {Figure::kVersionsSkippedPerOp,
                                       Figure::kTombstonesSkippedPerOp, Figure::kSizeBytes};
  std::set<std::string> counters;
  for (const Comparison& comparison : view.analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      for (const auto& [name, mean] : MeanCounters(cell)) counters.insert(name);
    }
  }
  std::vector<Column> columns = FigureColumns(figures);
  for (const std::string& name : counters) columns.push_back({name});
  Table table =
      CellTable(view, "Skipped entries, space and workload counters", columns,
                [&](const Comparison&, const Cell& cell) {
                  if (cell.trials == 0) return std::vector<Entry>();
                  std::vector<Entry> row = FigureEntries(cell, figures);
                  const std::map<std::string, double> means = MeanCounters(cell);
                  for (const std::string& name : counters) {
                    const auto mean = means.find(name);
                    row.push_back(FigureEntry(UnitOfCounter(name),
                                              mean == means.end() ? Real() : mean->second));
                  }
                  return row;
                });
  if (!view.Wants("counters")) table.brief_rows = 0;
  return table;
}

}  // namespace rocksbench
