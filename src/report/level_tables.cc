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

constexpr std::string_view kBelowADumpsDigits = "<0.05 GiB";

Entry ExactBytes(Real bytes) { return FigureEntry(Unit::kBytes, bytes); }

// With no more digits than a stats dump has.
Entry DumpedBytes(Real bytes) {
  Entry entry = ExactBytes(bytes);
  if (bytes)
    entry.text =
        bytes == 0 ? std::string(kBelowADumpsDigits) : fmt::format("{:.1f} GiB", *bytes / 0x1p30);
  return entry;
}

// Most levels have none, and a dump cannot tell none from a little.
Entry DumpedMoves(Real bytes) { return DumpedBytes(bytes > 0 ? bytes : Real()); }

using BytesText = Entry (*)(Real);

Row LevelRow(std::string group, const LevelFigures& level, BytesText job_bytes = ExactBytes,
             BytesText moved_bytes = ExactBytes) {
  using enum Unit;
  return {std::move(group),
          {{level.level},
           FigureEntry(kCount, level.files),
           ExactBytes(level.size_bytes),
           job_bytes(level.read_bytes),
           job_bytes(level.write_bytes),
           moved_bytes(level.moved_bytes),
           FigureEntry(kCount, level.jobs),
           FigureEntry(kSeconds, level.seconds),
           FigureEntry(kSeconds, level.cpu_seconds),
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
      row[std::distance(names.begin(), names.find(level.level))] = FigureEntry(unit, read(level));
    }
    return row;
  });
}

Table LogLevelTable(std::string title, const LogSummary& log,
                    const std::vector<const FamilySummary*>& families) {
  Table table = EmptyLevelTable(std::move(title));
  for (const FamilySummary* family : families) {
    const std::string& name = family->column_family;
    for (const LevelFigures& level : family->levels) {
      table.rows.push_back(LevelRow(name.empty() ? "" : "column family " + name, level,
                                    log.source == "jobs" ? ExactBytes : DumpedBytes, DumpedMoves));
    }
  }
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const auto says_nothing = [&](const Row& row) {
      return row.entries[column].text.empty() || row.entries[column].text == kBelowADumpsDigits;
    };
    if (!std::ranges::all_of(table.rows, says_nothing)) continue;
    for (Row& row : table.rows) row.entries[column] = {};
  }
  return table;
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
      if (comparison.cells.size() > 1) group += ", " + view.LabelOf(cell.arm);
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
  const RankedFamilies families = RankFamilies(log);
  Table levels = LogLevelTable("Compaction IO by level", log, families.leading);
  Table others = LogLevelTable("Compaction IO of the other column families", log, families.others);
  others.brief_rows = 0;
  if (log.source) {
    levels.footnotes = {log.source == "jobs" ? "Summed from the flush and compaction events."
                        : log.source == "tables"
                            ? "From the last stats dump, which counts from the database's opening."
                            : "From events or from the last stats dump, for each opening."};
  }
  if (!families.others.empty()) {
    levels.footnotes.push_back(fmt::format("These are the busiest {} of {} column families.",
                                           families.leading.size(), log.column_families.size()));
  }
  constexpr size_t kMostCauses = 8, kMostRemedies = 3;
  Table stalls{.title = "Stalls",
               .columns = {{"cause", false}, {"column family", false}, {"stalls"}},
               .brief_rows = kMostCauses};
  std::set<std::string> explained;
  for (const StallCause& cause : log.stall_causes) {
    stalls.rows.push_back(
        {"", {{cause.cause}, {cause.column_family.value_or("")}, {std::to_string(cause.stalls)}}});
    // The answer has the first.
    if (explained.insert(cause.cause).second && !cause.remedy.empty() && stalls.rows.size() > 1 &&
        stalls.footnotes.size() < kMostRemedies)
      stalls.footnotes.push_back(cause.cause + ": " + cause.remedy);
  }
  return {std::move(stalls), std::move(levels), std::move(others)};
}

}  // namespace rocksbench
