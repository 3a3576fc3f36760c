#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/enums.h"

namespace rocksbench {

// Appends `text` to `out`, with U+FFFD for each sequence that is not UTF-8.
void AppendValidUtf8(std::string& out, std::string_view text);

// Appends the shortest digits that read back as `value`, which must be finite.
void AppendNumber(std::string& out, double value);

enum class TableFormat { kCsv, kTsv };

// Appends CSV or TSV rows to a string, which the caller may empty between rows.
// An empty optional, a NaN or an infinity is an empty cell. Text that a spreadsheet would run as a
// formula gets a leading apostrophe. CSV quotes as RFC 4180 does; TSV turns tabs and line ends into
// spaces, so that cut and awk can split it.
class TableWriter {
 public:
  TableWriter(TableFormat format, std::string& out) : format_(format), out_(out) {}

  void Cell(std::string_view text);
  void Cell(double number);
  template <std::integral T>
  void Cell(T number) {
    if constexpr (std::same_as<T, bool>) {
      Cell(number ? "true" : "false");
    } else {
      Integer(static_cast<int64_t>(number));
    }
  }
  void Cell(Worded auto value) { Cell(WordOf(value)); }
  void Cell(std::nullopt_t) { StartCell(); }
  template <class T>
  void Cell(const std::optional<T>& value) {
    value ? Cell(*value) : StartCell();
  }
  void EndRow();

  template <class... Cells>
  void Row(const Cells&... cells) {
    (Cell(cells), ...);
    EndRow();
  }

 private:
  void StartCell();
  void Integer(int64_t number);

  TableFormat format_;
  std::string& out_;
  bool row_started_ = false;
};

}  // namespace rocksbench
