#include "report/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/table.h"
#include "base/units.h"

namespace rocksbench {

std::string FormatFigure(Unit unit, Real value) {
  if (!value) return "";
  switch (unit) {
    case Unit::kAmount:
      return *value > 0 && *value < 0.1 ? fmt::format("{:.2g}", *value) : FormatAmount(*value);
    case Unit::kCount:
      return *value > 0 && *value <= 0.5 ? "<1" : fmt::format("{:.0f}", *value);
    case Unit::kBytes:
      return FormatBytes(*value);
    case Unit::kNanoseconds:
      return FormatSeconds(*value / 1e9);
    case Unit::kSeconds:
      return FormatSeconds(*value);
    case Unit::kShare:
      // A stall that happened must not read as none.
      return *value > 0 && *value < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", *value * 100);
    case Unit::kFactor:
      return fmt::format("{:.2f}", *value);
  }
  return "";
}

Entry FigureEntry(Unit unit, Real value) {
  const std::string_view name = unit == Unit::kBytes         ? "bytes"
                                : unit == Unit::kNanoseconds ? "ns"
                                : unit == Unit::kSeconds     ? "s"
                                                             : "";
  return {.text = FormatFigure(unit, value), .number = value, .unit = name};
}

std::string FormatRatio(double ratio) {
  // A great loss keeps two digits, and so never reads as 0.
  const int places = ratio >= 10 ? 1
                     : ratio >= 0.01 || ratio <= 0
                         ? 3
                         : 1 - static_cast<int>(std::floor(std::log10(ratio)));
  return fmt::format("{:.{}f}", ratio, places);
}

std::string Printable(std::string_view text) {
  std::string valid;
  AppendValidUtf8(valid, text);
  for (size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    if (byte < ' ' || byte == 0x7F) valid[i] = ' ';
    if (byte == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0)
      valid.replace(i, 2, 1, ' ');
  }
  return valid;
}

void DropEmptyColumns(Table& table) {
  for (size_t column = table.columns.size(); column-- > 1;) {
    const auto empty = [&](const Row& row) { return row.entries[column].text.empty(); };
    if (!std::ranges::all_of(table.rows, empty)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (Row& row : table.rows) row.entries.erase(row.entries.begin() + column);
  }
}

}  // namespace rocksbench
