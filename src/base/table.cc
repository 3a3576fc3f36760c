#include "base/table.h"

#include <fmt/compile.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>

namespace rocksbench {
namespace {

// "-1" and "-2.5" are safe, and options often hold them.
bool IsNegativeNumber(std::string_view text) {
  return text.size() > 1 && text[0] == '-' &&
         text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
}

bool LooksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && std::string_view("=+-@").contains(text[first]) &&
         !IsNegativeNumber(text);
}

}  // namespace

void AppendValidUtf8(std::string& out, std::string_view text) {
  namespace utf = boost::locale::utf;
  const char* const end = text.data() + text.size();
  const char* valid_from = text.data();
  for (const char* next = valid_from; next != end;) {
    const char* const start = next;
    if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, end))) continue;
    out.append(valid_from, start).append("\uFFFD");
    valid_from = next = start + 1;
  }
  out.append(valid_from, end);
}

void AppendNumber(std::string& out, double value) {
  char digits[32];
  out.append(digits, fmt::format_to(digits, FMT_COMPILE("{}"), value));
}

void TableWriter::StartCell() {
  if (row_started_) out_ += format_ == TableFormat::kCsv ? ',' : '\t';
  row_started_ = true;
}

void TableWriter::EndRow() {
  out_ += '\n';
  row_started_ = false;
}

void TableWriter::Integer(int64_t number) {
  StartCell();
  char digits[24];
  out_.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

void TableWriter::Cell(double number) {
  StartCell();
  if (std::isfinite(number)) AppendNumber(out_, number);
}

void TableWriter::Cell(std::string_view text) {
  StartCell();
  std::string cell = LooksLikeFormula(text) ? "'" : "";
  AppendValidUtf8(cell, text);
  const bool csv = format_ == TableFormat::kCsv;
  const auto breaks_row = [](char c) { return c == '\t' || c == '\r' || c == '\n'; };
  std::ranges::replace_if(cell, [&](char c) { return c == '\0' || (!csv && breaks_row(c)); }, ' ');
  // Spreadsheets in many locales split a CSV at semicolons, and all of them unquote a TSV cell.
  const bool quoted = std::ranges::any_of(
      cell, [&](char c) { return c == '"' || (csv && (c == ',' || c == ';' || breaks_row(c))); });
  if (!quoted) {
    out_ += cell;
    return;
  }
  out_ += '"';
  for (const char c : cell) out_.append(c == '"' ? 2 : 1, c);
  out_ += '"';
}

}  // namespace rocksbench
