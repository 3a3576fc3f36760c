#include "parse/cells.h"

#include <algorithm>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

bool StartsWithDigitGroup(std::string_view text) {
  return HasShape(text, "000") && !HasShape(text, "0000");
}

bool TakeGroupMark(std::string_view& cell, char decimal_mark) {
  // The last two are the no-break spaces.
  for (const std::string_view mark : {",", ".", " ", "'", "\u2019", "\u00A0", "\u202F"}) {
    if (mark[0] != decimal_mark && cell.starts_with(mark) &&
        StartsWithDigitGroup(cell.substr(mark.size()))) {
      return TakePrefix(cell, mark);
    }
  }
  return false;
}

}  // namespace

void SplitCells(std::string_view line, char separator, Cells& cells) {
  constexpr size_t kMostCells = 20000;  // More than a spreadsheet has.
  cells.clear();
  if (separator == ' ') {
    while (!Trim(line).empty() && cells.size() < kMostCells) cells.push_back(TakeWord(line));
    return;
  }
  size_t start = 0;
  bool quoted = false;
  for (size_t i = 0; i <= line.size() && cells.size() < kMostCells; ++i) {
    if (i < line.size() && line[i] == '"') {
      quoted = !quoted && Trim(line.substr(start, i - start + 1)).starts_with('"');
    }
    if (i < line.size() && (quoted || line[i] != separator)) continue;
    std::string_view cell = Trim(line.substr(start, i - start));
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) {
      cell = Trim(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
    start = i + 1;
  }
}

char DecimalMarkOf(std::string_view cell) {
  const size_t last = cell.find_last_of(".,");
  if (last == kNowhere || !HasShape(cell, "0") || !HasShape(cell.substr(last), "?0")) return 0;
  const size_t first = cell.find_first_of(".,");
  if (first != last) return cell[first] != cell[last] ? cell[last] : cell[last] == ',' ? '.' : ',';
  const bool could_group =
      last <= 3 && cell[0] != '0' && StartsWithDigitGroup(cell.substr(last + 1));
  return could_group ? '\0' : cell[last];
}

Real TakeCellNumber(std::string_view& cell, char decimal_mark) {
  if (const char own_mark = DecimalMarkOf(cell)) decimal_mark = own_mark;
  std::string ungrouped;
  std::string_view rest = cell;
  if (TakePrefix(rest, "-")) ungrouped = "-";
  do {
    const auto digits = std::ranges::find_if_not(rest, IsDigit) - rest.begin();
    ungrouped += rest.substr(0, digits);
    rest.remove_prefix(digits);
  } while (!ungrouped.empty() && TakeGroupMark(rest, decimal_mark));
  ungrouped += rest;

  std::string_view after = ungrouped;
  const Real value = TakeReal(after);
  if (value) cell.remove_prefix(cell.size() - after.size());
  return value;
}

}  // namespace rocksbench::parse
