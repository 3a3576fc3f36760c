#include "parse/level_table.h"

#include <algorithm>

#include "parse/scan.h"

namespace rocksbench::parse {

struct LevelColumn {
  std::string_view heading;
  Count ParsedLevel::* count = nullptr;
  double scale = 1;
  Real ParsedLevel::* real = nullptr;
};

namespace {

using Row = ParsedLevel;
constexpr LevelColumn kLevelColumns[] = {
    {"Files", &Row::files},
    {"Size", &Row::size_bytes},
    {"Size(MB)", &Row::size_bytes, kMiB},
    {"Score", nullptr, 1, &Row::score},
    {"Read(GB)", &Row::read_bytes, kGiB},
    {"Rn(GB)", &Row::read_input_level_bytes, kGiB},
    {"Rnp1(GB)", &Row::read_output_level_bytes, kGiB},
    {"Write(GB)", &Row::write_bytes, kGiB},
    {"WPreComp(GB)", &Row::write_uncompressed_bytes, kGiB},
    {"Wnew(GB)", &Row::write_new_bytes, kGiB},
    {"Moved(GB)", &Row::moved_bytes, kGiB},
    {"W-Amp", nullptr, 1, &Row::w_amp},
    {"Rd(MB/s)", nullptr, kMiB, &Row::read_bytes_per_sec},
    {"Wr(MB/s)", nullptr, kMiB, &Row::write_bytes_per_sec},
    {"Comp(sec)", nullptr, 1, &Row::seconds},
    {"CompMergeCPU(sec)", nullptr, 1, &Row::cpu_seconds},
    {"Comp(cnt)", &Row::jobs},
    {"Avg(sec)", nullptr, 1, &Row::seconds_per_job},
    {"KeyIn", &Row::keys_in},
    {"KeyDrop", &Row::keys_dropped},
    {"Rblob(GB)", &Row::blob_read_bytes, kGiB},
    {"Wblob(GB)", &Row::blob_write_bytes, kGiB},
};

const LevelColumn* FindLevelColumn(std::string_view heading) {
  std::string mended;
  if (heading.ends_with('}')) {  // 5.0 to 5.3 print "Write(GB}".
    mended = heading;
    mended.back() = ')';
    heading = mended;
  }
  const auto* found = std::ranges::find(kLevelColumns, heading, &LevelColumn::heading);
  return found == std::end(kLevelColumns) ? nullptr : found;
}

bool IsRowLabel(std::string_view word, bool by_priority) {
  if (by_priority) return word == "Low" || word == "High" || word == "User" || word == "Bottom";
  return word == "Sum" || word == "Int" ||
         (HasShape(word, "L0") && std::ranges::all_of(word.substr(1), IsDigit));
}

bool IsNotFinite(std::string_view word) {
  TakePrefix(word, "-");
  return word == "nan" || word == "inf";
}

// Reads the next cell of `line` into `row`.
bool TakeLevelCell(std::string_view& line, const LevelColumn* column, const std::string& heading,
                   Row& row) {
  const std::string_view cell = TakeWord(line);
  if (IsNotFinite(cell)) return true;
  std::string_view rest = cell;
  Real value = TakeReal(rest);
  if (!value || cell.ends_with('.')) return false;
  const auto count = column != nullptr ? column->count : nullptr;
  if (count == &Row::files && TakePrefix(rest, "/")) {
    row.files_compacting = TakeCount(rest);
    if (!row.files_compacting) return false;
  } else if (!rest.empty()) {
    value = TakeCount(rest = cell);
  }
  if (!value || !rest.empty()) return false;

  const Real unit = TakeByteUnit(line);
  if (column == nullptr) {
    if (const Real scaled = Scale(value, unit.value_or(1))) row.other[heading] = *scaled;
    return true;
  }
  if (column->heading == "Size" && !unit) return false;
  // Gigabytes always have a decimal, so a row that ends without one was cut.
  if (line.empty() && column->scale == kGiB && cell.find_first_of(".,") == kNowhere) return false;
  const double scale = unit.value_or(column->scale);
  if (count != nullptr) {
    row.*count = Round(value, scale);
  } else {
    row.*column->real = Scale(value, scale);
  }
  return true;
}

}  // namespace

std::optional<LevelTable> LevelTable::FromHeader(std::string_view line) {
  constexpr size_t kMostColumns = 100;
  constexpr size_t kLongestHeader = 2000;
  constexpr size_t kFewestKnownColumns = 3;  // The `levelstats` table has two.
  if (line.size() > kLongestHeader) return {};
  if (!line.contains("Level") && !line.contains("Priority")) return {};
  LevelTable table;
  size_t labels = 0;
  size_t known = 0;
  for (std::string_view word; !(word = TakeWord(line)).empty();) {
    if (word == "Level" || word == "Priority") {
      ++labels;
      table.label_index_ = table.headings_.size();
      table.by_priority_ = word == "Priority";
    }
    const LevelColumn* column = FindLevelColumn(word);
    known += column != nullptr ? 1 : 0;
    table.headings_.push_back({column, std::string(column != nullptr ? "" : word)});
  }
  if (labels != 1 || known < kFewestKnownColumns || table.headings_.size() > kMostColumns)
    return {};
  return table;
}

bool LevelTable::HasLabel(std::string_view line) const {
  do {
    if (IsRowLabel(TakeWord(line), by_priority_)) return true;
  } while (label_index_ > 0 && !line.empty());
  return false;
}

std::optional<ParsedLevel> LevelTable::ReadRow(std::string_view line) const {
  Row row;
  for (size_t i = 0; i < headings_.size(); ++i) {
    if (i == label_index_) {
      row.level = TakeWord(line);
      if (!IsRowLabel(row.level, by_priority_)) return {};
    } else if (!TakeLevelCell(line, headings_[i].known, headings_[i].unknown, row)) {
      return {};
    }
  }
  if (!Trim(line).empty()) return {};
  if (row.write_bytes) Accumulate(row.write_bytes, row.blob_write_bytes);
  if (by_priority_ || row.level == "Int") {  // RocksDB fills these with zeros.
    row.files = row.files_compacting = row.size_bytes = Count();
    row.score.reset();
  }
  if (by_priority_) row.w_amp.reset();
  return row;
}

}  // namespace rocksbench::parse
