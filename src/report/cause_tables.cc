#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/stable_callers.h"
#include "analysis/wording.h"
#include "report/format.h"
#include "report/tables.h"

namespace rocksbench {
namespace {

std::string ChangeInNanoseconds(double before, double after, bool changed) {
  return changed ? fmt::format("{:+.0f}", after - before) : "";
}

}  // namespace

Table DifferencesTable(const RunView& view) {
  constexpr size_t kBriefRows = 20;
  const Manifest& plan = view.analysis.plan;
  std::set<std::string_view> steps, conditions;
  for (const Comparison& comparison : view.analysis.comparisons) {
    steps.insert(comparison.step);
    conditions.insert(comparison.condition);
  }

  Table table{"What differs, in effect",
              {{"setting", false}, {"baseline", false}, {"other", false}, {"in", false}}};
  size_t on_both_sides = 0;
  for (const Difference& difference : view.analysis.differences) {
    std::vector<std::string> arms;
    arms.reserve(difference.arms.size());
    for (const std::string& arm : difference.arms) arms.push_back(view.LabelOf(arm));
    // Arms that are named for their releases need no row to say so.
    if (difference.name == "release" &&
        difference.arms.front().contains(difference.value.value_or("")))
      continue;
    std::vector<std::string> places;
    if (arms.size() + 1 < plan.arms.size()) places.push_back(ListOf(arms, 3));
    if (difference.steps.size() < steps.size()) places.push_back(ListOf(difference.steps, 2));
    if (difference.conditions.size() < conditions.size())
      places.push_back(ListOf(difference.conditions, 2));
    table.rows.push_back({"",
                          {{difference.name},
                           {SettingText(difference.name, difference.baseline.value_or("(absent)"))},
                           {SettingText(difference.name, difference.value.value_or("(absent)"))},
                           {fmt::format("{}", fmt::join(places, ": "))}}});
    if (difference.baseline && difference.value) ++on_both_sides;
  }
  // Between distant releases, the options that one side lacks would fill the screen.
  if (table.rows.size() > kBriefRows)
    table.brief_rows = std::clamp<size_t>(on_both_sides, 1, kBriefRows);
  return table;
}

Table FunctionsTable(const RunView& view) {
  Table table{"Functions whose cost changed most, in ns for each operation",
              {{"function", false}, {"self"}, {"change"}, {"inclusive"}, {"change"}}};
  for (const ProfileSummary& profile : view.analysis.profiles) {
    const std::string group =
        CaseName(profile.step, profile.condition) + ", " + view.LabelOf(profile.arm);
    for (const FunctionChange& change : profile.changes) {
      table.rows.push_back(
          {group,
           {{change.function},
            {fmt::format("{:.0f}", change.self_ns)},
            {ChangeInNanoseconds(change.baseline_self_ns, change.self_ns, change.self_changed)},
            {fmt::format("{:.0f}", change.inclusive_ns)},
            {ChangeInNanoseconds(change.baseline_inclusive_ns, change.inclusive_ns,
                                 change.inclusive_changed)}}});
    }
  }
  table.footnotes = {"Changes are from the baseline. Those within sampling noise are left out."};
  if (std::ranges::any_of(table.rows,
                          [](const Row& row) { return row.entries[0].text == kOtherFunctions; })) {
    table.footnotes.emplace_back(
        "Between releases, self includes callees that only one of them has, so that its changes "
        "add up to the whole.");
  }
  return table;
}

Table ProfileTable(const RunView& view) {
  std::set<std::string> roles;
  for (const ProfileSummary& profile : view.analysis.profiles) {
    for (const auto& [role, cost] : profile.ns_per_op_by_role) roles.insert(role);
  }
  std::vector<Column> columns = {{"instructions"}, {"cycles"}};
  for (const std::string& role : roles) columns.push_back({role});
  columns.push_back({"all threads"});
  columns.push_back({"in the trials"});
  Table table = CellTable(
      view, "Profiled cost of each operation, by thread", columns,
      [&](const Comparison&, const Cell& cell) {
        if (cell.profile == nullptr) return std::vector<Entry>();
        std::vector<Entry> row = {FigureEntry(Unit::kAmount, cell.profile->instructions_per_op),
                                  FigureEntry(Unit::kAmount, cell.profile->cycles_per_op)};
        std::map<std::string, double> costs = CostByRole(*cell.profile);
        double total = 0;
        for (const auto& [role, cost] : costs) total += cost;
        for (const std::string& role : roles) {
          row.push_back(
              FigureEntry(Unit::kNanoseconds, costs.contains(role) ? costs[role] : Real()));
        }
        row.push_back(FigureEntry(Unit::kNanoseconds, total));
        row.push_back(FigureEntry(Unit::kNanoseconds, MeanOf(cell, Figure::kCpuNsPerOp)));
        return row;
      });
  table.footnotes = {"The profile is one pass of its own. The last column is the trials' CPU/op."};
  return table;
}

}  // namespace rocksbench
