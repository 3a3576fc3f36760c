#include <fmt/format.h>

#include <unordered_map>

#include "base/json.h"
#include "report/findings.h"

namespace rocksbench {
namespace {

// Appends without the search for a key that operator[] makes.
void AppendField(Json& object, std::string_view name, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(name, std::move(value));
}

Json CellAsJson(const Comparison& comparison, const Cell& cell) {
  constexpr size_t kOtherFields = 24;
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(Figures().size() + kOtherFields);
  ForEachField(cell,
               [&](std::string_view name, const auto& member) { AppendField(json, name, member); });
  const Measurement* last = cell.measurements.empty() ? nullptr : cell.measurements.back();
  AppendField(json, "schedule", last != nullptr ? Json(last->schedule) : Json());
  AppendField(json, "also_differs", AlsoDiffers(comparison.cells.front(), cell));
  for (const FigureInfo& figure : Figures())
    AppendField(json, figure.name, MeanOver(cell, figure.read));
  AppendField(json, "counters", MeanCounters(cell));
  return json;
}

// Flat rows, whose columns are all the names that any row has.
class Sheet {
 public:
  // The columns of `blank` are written even when there is no row.
  explicit Sheet(const Json& blank) {
    Add(blank);
    rows_.clear();
  }

  void Add(const Json& row) {
    rows_.emplace_back();
    Spread("", row);
  }

  // Each row ends with the run's time and label, so that the tables of many runs can be joined.
  std::string Write(TableFormat format, const Manifest& plan) {
    std::string out;
    TableWriter writer(format, out);
    for (const std::string& name : names_) writer.Cell(name);
    writer.Row("time", "label");
    for (std::vector<Json>& row : rows_) {
      row.resize(names_.size());
      for (const Json& value : row) {
        if (value.is_null()) {
          writer.Cell(std::nullopt);
        } else if (value.is_boolean()) {
          writer.Cell(value.get<bool>());
        } else if (value.is_number()) {
          writer.Cell(value.get<double>());
        } else if (value.is_string()) {
          writer.Cell(value.get_ref<const std::string&>());
        } else {
          writer.Cell(fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), "; ")));
        }
      }
      writer.Row(plan.started, plan.label);
    }
    return out;
  }

 private:
  void Spread(const std::string& prefix, const Json& object) {
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      if (value.is_object()) {
        Spread(prefix + key + ".", value);
        continue;
      }
      const auto [column, is_new] = columns_.try_emplace(prefix + key, names_.size());
      if (is_new) names_.push_back(column->first);
      rows_.back().resize(names_.size());
      rows_.back()[column->second] = value;
    }
  }

  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> columns_;
  std::vector<std::vector<Json>> rows_;
};

Json Placed(const auto& place, const Json& row) {
  Json json = {{"step", place.step}, {"condition", place.condition}, {"arm", place.arm}};
  json.update(row);
  return json;
}

Json InFile(const std::string& file, const std::string& family, const LevelFigures& level) {
  Json json = {{"file", file}, {"column_family", family}};
  json.update(Json(level));
  return json;
}

Sheet CellsSheet(const Analysis& analysis) {
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::string>> functions;
  for (const ProfileSummary& profile : analysis.profiles) {
    for (const FunctionChange& change : profile.changes) {
      functions[{profile.step, profile.condition, profile.arm}].push_back(
          fmt::format("{} (self {:+.0f} ns, inclusive {:+.0f} ns)", change.function,
                      change.self_ns - change.baseline_self_ns,
                      change.inclusive_ns - change.baseline_inclusive_ns));
    }
  }
  const auto row_of = [&](const Comparison& comparison, const Cell& cell) {
    Json row = CellAsJson(comparison, cell);
    AppendField(row, "changed_functions", functions[{cell.step, cell.condition, cell.arm}]);
    for (const LevelFigures& level : MeanLevels(cell)) {
      AppendField(row, level.level + ".write_bytes", level.write_bytes);
      AppendField(row, level.level + ".seconds", level.seconds);
    }
    return row;
  };
  Sheet sheet(row_of({.cells = {Cell()}}, {}));
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) sheet.Add(row_of(comparison, cell));
  }
  return sheet;
}

Sheet LevelsSheet(const Findings& findings) {
  Sheet sheet(findings.logs.empty() ? Placed(Cell(), LevelFigures()) : InFile("", "", {}));
  for (const Comparison& comparison : findings.analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      for (const LevelFigures& level : MeanLevels(cell)) sheet.Add(Placed(cell, level));
    }
  }
  for (const LogSummary& log : findings.logs) {
    for (const FamilySummary& family : log.column_families) {
      for (const LevelFigures& level : family.levels) {
        sheet.Add(InFile(log.file, family.column_family, level));
      }
    }
  }
  return sheet;
}

Sheet FunctionsSheet(const Analysis& analysis) {
  Sheet sheet(Placed(Cell(), FunctionChange()));
  for (const ProfileSummary& profile : analysis.profiles) {
    for (const FunctionChange& change : profile.changes) sheet.Add(Placed(profile, change));
  }
  return sheet;
}

Sheet DifferencesSheet(const Analysis& analysis) {
  Sheet sheet{Json(Difference())};
  for (const Difference& difference : analysis.differences) sheet.Add(difference);
  return sheet;
}

}  // namespace

std::string AsJson(const Findings& findings) {
  Json json = {{"schema", kSchemaVersion}, {"type", "report"}, {"answer", findings.answer}};
  json.update(Json(findings.analysis));
  json["logs"] = findings.logs;
  Json& cells = json["cells"] = Json::array();
  for (const Comparison& comparison : findings.analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      AppendField(cells.emplace_back(CellAsJson(comparison, cell)), "levels", MeanLevels(cell));
    }
  }
  if (findings.conclusion != nullptr)
    std::visit([&](const auto& found) { AddToReport(found, json); }, findings.conclusion->found);
  return Dump(json, 2) + "\n";
}

std::string AsRows(const Findings& findings, std::string_view table, TableFormat format) {
  const Analysis& analysis = findings.analysis;
  if (table.empty() && analysis.comparisons.empty() && !findings.logs.empty()) table = "levels";
  if (table == "levels") return LevelsSheet(findings).Write(format, analysis.plan);
  if (table == "summary") return AsBenchmarkSummary(analysis, format);
  if (table == "functions") return FunctionsSheet(analysis).Write(format, analysis.plan);
  if (table == "differences") return DifferencesSheet(analysis).Write(format, analysis.plan);
  return CellsSheet(analysis).Write(format, analysis.plan);
}

}  // namespace rocksbench
