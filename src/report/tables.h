#pragma once

#include <functional>

#include "analysis/analysis.h"
#include "logs/log_summary.h"
#include "report/arm_labels.h"
#include "report/document.h"

// Each table may come back without rows, and is then left out.
namespace rocksbench {

struct RunView {
  const Analysis& analysis;
  ArmLabels arms;

  // For the arm of this name. A bare value, such as "1", would not say what it is.
  std::string LabelOf(std::string_view arm) const;

  // Whether the study asks for this table by name.
  bool Wants(std::string_view table) const;
};

using CellEntries = std::function<std::vector<Entry>(const Comparison&, const Cell&)>;

// A row for each cell that has entries, under its step's name and after its arm's.
Table CellTable(const RunView& view, std::string title, const std::vector<Column>& columns,
                const CellEntries& entries);

// verdict_tables.cc
Table LegendTable(const RunView& view);
Table ResultsTable(const RunView& view);
Table RelativeTable(const RunView& view, bool with_schedules);
Table EvidenceTable(const RunView& view);
Table ResolutionTable(const RunView& view);

// figure_tables.cc. `name` is "latency", "load", "reads", "compaction", "wal", "io" or
// "background".
Table FigureTable(const RunView& view, std::string_view name);
Table OperationsTable(const RunView& view);
Table CountersTable(const RunView& view);

// level_tables.cc
std::vector<Table> LevelTables(const RunView& view);
std::vector<Table> LogTables(const LogSummary& log);

// cause_tables.cc
Table DifferencesTable(const RunView& view);
Table FunctionsTable(const RunView& view);
Table ProfileTable(const RunView& view);

}  // namespace rocksbench
