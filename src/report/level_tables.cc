#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/format.h"
#include "report/tables.h"

namespace rocksbench {
namespace {

std::string CodecsOf(const LevelFigures& level) {
  double total = 0;
  for (const auto& [codec, bytes] : level.codec_bytes) total += bytes;
  std::vector<std::string> parts;
  for (const auto& [codec, bytes] : level.codec_bytes) {
    if (bytes <= 0) continue;
    parts.push_back(bytes < total ? fmt::format("{} {:.0f}%", codec, 100 * bytes / total) : codec);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

Table EmptyLevelTable(std::string title) {
  return {std::move(title),
          {{"level", false},
           {"files"},
           {"size"},
           {"read"},
           {"written"},
           {"moved"},
           {"jobs"},
           {"time"},
           {"CPU"},
           {"codec", false}}};
}

// With no more digits than a stats dump has.
std::string DumpedBytes(Real bytes) {
  if (!bytes) return "";
  return bytes == 0 ? "<0.05 GiB" : fmt::format("{:.1f} GiB", *bytes / 0x1p30);
}

std::string ExactBytes(Real bytes) { return FormatFigure(Unit::kBytes, bytes); }

using BytesText = std::string (*)(Real);

Row LevelRow(std::string group, const LevelFigures& level, BytesText job_bytes = ExactBytes,
             BytesText moved_bytes = ExactBytes) {
  using enum Unit;
  return {std::move(group),
          {{level.level},
           {FormatFigure(kAmount, level.files)},
           {ExactBytes(level.size_bytes)},
           {job_bytes(level.read_bytes)},
           {job_bytes(level.write_bytes)},
           {moved_bytes(level.moved_bytes)},
           {FormatFigure(kAmount, level.jobs)},
           {FormatFigure(kSeconds, level.seconds)},
           {FormatFigure(kSeconds, level.cpu_seconds)},
           {CodecsOf(level)}}};
}

using LevelsByCell = std::map<const Cell*, std::vector<LevelFigures>>;

// A column for each level that some job wrote to.
Table LevelsAcross(const RunView& view, const LevelsByCell& levels, std::string title, Unit unit,
                   Real (*read)(const LevelFigures&)) {
  std::set<std::string, LevelOrder> names;
  for (const auto& [cell, own] : levels) {
    for (const LevelFigures& level : own) {
      if (read(level) > 0) names.insert(level.level);
    }
  }
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back({name});
  return CellTable(view, std::move(title), columns, [&](const Comparison&, const Cell& cell) {
    std::vector<Entry> row;
    const auto own = levels.find(&cell);
    if (own == levels.end()) return row;
    for (const LevelFigures& level : own->second) {
      if (!(read(level) > 0)) continue;
      row.resize(names.size());
      row[std::distance(names.begin(), names.find(level.level))] = {
          FormatFigure(unit, read(level))};
    }
    return row;
  });
}

}  // namespace

std::vector<Table> LevelTables(const RunView& view) {
  constexpr size_t kFewRows = 16;
  Table whole = EmptyLevelTable("Compaction IO by level, in a mean trial");
  LevelsByCell levels;
  bool codecs_differ = false;
  for (const Comparison& comparison : view.analysis.comparisons) {
    const bool differ = CodecsDiffer(comparison);
    codecs_differ |= differ;
    if (!differ && !AnyArmHas(comparison, Figure::kFlushBytes) &&
        !AnyArmHas(comparison, Figure::kCompactionBytes)) {
      continue;
    }
    for (const Cell& cell : comparison.cells) {
      std::string group = comparison.Name();
      if (comparison.cells.size() > 1) group += ", " + cell.arm;
      for (const LevelFigures& level : levels[&cell] = MeanLevels(cell)) {
        whole.rows.push_back(LevelRow(group, level));
      }
    }
  }
  Table written =
      LevelsAcross(view, levels, "Compaction IO: bytes written to each level", Unit::kBytes,
                   [](const LevelFigures& level) { return level.write_bytes; });
  Table job_seconds =
      LevelsAcross(view, levels, "Time for each job, by the level that it wrote to", Unit::kSeconds,
                   [](const LevelFigures& level) { return Divide(level.seconds, level.jobs); });
  // A terminal gets one of the two views of the levels, and none where it would bury the verdicts.
  const bool show_whole = whole.rows.size() <= (codecs_differ ? whole.brief_rows : kFewRows);
  if (!show_whole) whole.brief_rows = 0;
  if (show_whole || written.rows.size() > 2 * kFewRows) written.brief_rows = 0;
  if (!view.Wants("job-seconds")) job_seconds.brief_rows = 0;
  return {std::move(written), std::move(whole), std::move(job_seconds)};
}

std::vector<Table> LogTables(const LogSummary& log) {
  Table levels = EmptyLevelTable("Compaction IO by level");
  for (const FamilySummary& family : log.column_families) {
    for (const LevelFigures& level : family.levels) {
      levels.rows.push_back(
          LevelRow(family.column_family.empty() ? "" : "column family " + family.column_family,
                   level, log.source == "jobs" ? ExactBytes : DumpedBytes, DumpedBytes));
    }
  }
  if (log.source) {
    levels.footnotes = {log.source == "jobs" ? "Summed from the flush and compaction events."
                        : log.source == "tables"
                            ? "From the last stats dump, which counts from the database's opening."
                            : "From events or from the last stats dump, for each opening."};
  }
  Table stalls{"Stalls", {{"cause", false}, {"column family", false}, {"stalls"}}};
  std::set<std::string> remedies = {""};
  for (const StallCause& cause : log.stall_causes) {
    stalls.rows.push_back(
        {"", {{cause.cause}, {cause.column_family.value_or("")}, {std::to_string(cause.stalls)}}});
    // The answer has the first.
    if (remedies.insert(cause.remedy).second && stalls.rows.size() > 1)
      stalls.footnotes.push_back(cause.cause + ": " + cause.remedy);
  }
  return {std::move(levels), std::move(stalls)};
}

}  // namespace rocksbench
