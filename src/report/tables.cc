#include "report/tables.h"

#include <algorithm>

namespace rocksbench {

bool RunView::Wants(std::string_view table) const {
  return std::ranges::contains(analysis.plan.tables, table);
}

std::string RunView::LabelOf(std::string_view arm) const {
  const std::vector<Arm>& all = analysis.plan.arms;
  const std::string& label = arms.labels.at(std::ranges::find(all, arm, &Arm::name) - all.begin());
  return std::isalpha(static_cast<unsigned char>(label[0])) != 0 ? label : std::string(arm);
}

Table CellTable(const RunView& view, std::string title, const std::vector<Column>& columns,
                const CellEntries& entries) {
  const bool one_arm = view.arms.labels.size() == 1;
  Table table{std::move(title), columns};
  table.columns.insert(table.columns.begin(), {one_arm ? "step" : view.arms.heading, false});
  for (const Comparison& comparison : view.analysis.comparisons) {
    for (size_t arm = 0; arm < comparison.cells.size(); ++arm) {
      Row row{one_arm ? "" : comparison.Name(), entries(comparison, comparison.cells[arm])};
      if (row.entries.empty()) continue;
      row.entries.insert(row.entries.begin(),
                         {one_arm ? comparison.Name() : view.arms.labels[arm]});
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace rocksbench
