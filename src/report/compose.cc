#include <fmt/format.h>

#include <algorithm>

#include "analysis/profile_samples.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "base/units.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/flame_graph.h"
#include "report/format.h"
#include "report/glossary.h"
#include "report/setting.h"
#include "report/tables.h"

namespace rocksbench {
namespace {

std::string TitleOf(const Manifest& plan) {
  if (!plan.title.empty()) return plan.title;
  if (plan.arms.size() < 2) return ListOf(plan.steps);
  const ArmLabels arms = LabelArms(plan.arms);
  if (arms.lettered)
    return fmt::format("{} compared in {}", CountOf(plan.arms.size(), "arm"),
                       ListOf(plan.steps, 2));
  return fmt::format("{}{} against {}",
                     arms.heading == ArmLabels().heading ? "" : arms.heading + ": ",
                     ListOf({arms.labels.begin() + 1, arms.labels.end()}, 2), arms.labels.front());
}

Table MachineTable(const Analysis& analysis) {
  const Machine& machine = analysis.plan.machine;
  if (machine.cores == 0) return {};
  Table table{"Where it ran", {{"property", false}, {"value", false}}, {}, {}, 0};
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) table.rows.push_back({"", {{name}, {value}}});
  };
  add("host", machine.host);
  add("CPU", fmt::format("{}, {}", machine.cpu, CountOf(machine.cores, "core")));
  add("memory", FormatBytes(machine.memory_bytes));
  add("kernel", machine.kernel);
  add("started", analysis.plan.started);
  if (analysis.hosts.size() > 1) add("all hosts", ListOf(analysis.hosts, 20));
  return table;
}

void AddFlameGraphs(const RunView& view, Section& section) {
  constexpr size_t kMostBytes = 32 << 20;  // Beyond it, a page is too large to pass around.
  size_t bytes = 0;
  int64_t left_out = 0;
  for (const Comparison& comparison : view.analysis.comparisons) {
    const Cell& first = comparison.cells.front();
    for (const Cell& cell : comparison.cells) {
      if (cell.profile == nullptr || !HasSamples(*cell.profile)) continue;
      if (bytes > kMostBytes) {
        ++left_out;
        continue;
      }
      const Profile* baseline = &cell == &first ? nullptr : first.profile;
      std::string title = comparison.Name() + ": " + view.LabelOf(cell.arm);
      if (baseline != nullptr) title += " against " + view.LabelOf(first.arm);
      section.pictures.push_back(
          {title, FlameGraphElement(*cell.profile, baseline), baseline != nullptr});
      bytes += section.pictures.back().svg.size();
    }
  }
  if (left_out > 0) {
    section.caption = fmt::format("The result folder has {} in {}/.",
                                  CountOf(left_out, "more flame graph"), kProfilesFolder);
  }
}

std::vector<Section> RunSections(const Analysis& analysis, bool with_charts) {
  constexpr size_t kMostResultRows = 60;
  const RunView view{analysis, LabelArms(analysis.plan.arms)};
  const auto section = [&](const char* title, Section (*draw)(const RunView&),
                           std::vector<Table> tables) {
    Section made = with_charts && draw != nullptr ? draw(view) : Section();
    made.title = title;
    made.tables = std::move(tables);
    return made;
  };
  std::vector<Table> results = {LegendTable(view), ResultsTable(view)};
  const bool too_long =
      results.back().rows.size() > kMostResultRows && analysis.plan.arms.size() > 2;
  if (too_long) results.back().brief_rows = 0;
  if (too_long || view.Wants("relative"))
    results.push_back(RelativeTable(view, /*with_schedules=*/too_long));
  results.push_back(ResolutionTable(view));

  std::vector<Table> writes = LevelTables(view);
  writes.insert(writes.begin(), FigureTable(view, "compaction"));
  writes.push_back(FigureTable(view, "wal"));

  Section profiles = section("Profiles", nullptr, {ProfileTable(view), FunctionsTable(view)});
  if (with_charts) AddFlameGraphs(view, profiles);

  return {
      section("Overview", RatioCharts, std::move(results)),
      section("Steady state", nullptr, {EvidenceTable(view)}),
      section("Scaling", ScalingCharts, {}),
      section("Latency against load", LoadCharts, {FigureTable(view, "load")}),
      section("Latency", PercentileCharts, {FigureTable(view, "latency"), OperationsTable(view)}),
      section("Over time", TimelineCharts, {}),
      section("IO by level", LevelCharts, std::move(writes)),
      section("Other figures", nullptr,
              {FigureTable(view, "background"), FigureTable(view, "reads"), FigureTable(view, "io"),
               CountersTable(view)}),
      section("Options and builds", nullptr, {DifferencesTable(view)}),
      std::move(profiles)};
}

}  // namespace

Document Compose(const Findings& findings, bool with_charts) {
  const Analysis& analysis = findings.analysis;
  Document document{
      .title = findings.lead.title.empty() ? TitleOf(analysis.plan) : findings.lead.title,
      .caveat = AssertionsCaveat(analysis),
      .setting = {WhatWasRun(analysis), Circumstances(findings)},
      .answer = findings.answer,
      .warnings = analysis.warnings,
      .notes = analysis.notes,
      .command = CommandToRepeat(analysis.plan),
      .command_needs = NeededToRepeat(analysis.plan)};
  if (std::vector<std::string> words = analysis.plan.db_bench_command; !words.empty()) {
    if (words.front().starts_with('-')) words.insert(words.begin(), "db_bench");
    document.db_bench_command = ShellCommand(std::move(words));
  }
  std::erase(document.setting, "");
  document.sections = findings.lead.sections;
  if (findings.lead.with_comparisons && !analysis.comparisons.empty())
    std::ranges::move(RunSections(analysis, with_charts), std::back_inserter(document.sections));
  for (const LogSummary& log : findings.logs) {
    Section section = with_charts ? LogCharts(log) : Section();
    const bool several = findings.logs.size() > 1 || findings.ComparesArms();
    section.title = several ? log.file : "Stalls and compactions";
    if (!findings.ComparesArms()) document.setting.push_back(WhatWasRead(log));
    section.tables = LogTables(log);
    for (Table& table : section.tables) {
      if (several) table.title += ": " + log.file;
      if (findings.ComparesArms()) table.brief_rows = 0;
    }
    document.sections.push_back(std::move(section));
  }
  document.sections.push_back({.title = "Machine", .tables = {MachineTable(analysis)}});
  for (Section& section : document.sections) {
    for (Table& table : section.tables) DropEmptyColumns(table);
    std::erase_if(section.tables, [](const Table& table) {
      return table.rows.empty() || table.columns.size() < 2;
    });
  }
  std::erase_if(document.sections, [](const Section& section) {
    return section.tables.empty() && section.charts.empty() && section.pictures.empty();
  });
  if (with_charts) ExplainTerms(document);
  return document;
}

}  // namespace rocksbench
