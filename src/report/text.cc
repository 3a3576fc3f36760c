#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "analysis/wording.h"
#include "report/document.h"
#include "report/format.h"

namespace rocksbench {
namespace {

constexpr size_t kPageWidth = 100, kGap = 2;

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }
size_t WidthOf(std::string_view text) { return std::ranges::count_if(text, StartsCharacter); }

// Breaks at spaces, and inside a word only when it is longer than a line.
std::vector<std::string> Wrapped(std::string_view text, size_t width) {
  std::vector<std::string> lines;
  while (true) {
    size_t end = 0;
    for (size_t taken = 0; end < text.size(); ++end) {
      if (StartsCharacter(text[end]) && ++taken > width) break;
    }
    const size_t space = end < text.size() ? text.rfind(' ', end) : 0;
    const bool at_space = space != 0 && space != std::string_view::npos;
    lines.emplace_back(text.substr(0, at_space ? space : end));
    text.remove_prefix(at_space ? space + 1 : end);
    if (text.empty()) return lines;
  }
}

void AppendParagraph(std::string& out, std::string_view text, std::string_view opening = "") {
  std::string margin(opening);
  for (const std::string& line : Wrapped(Printable(text), kPageWidth - margin.size())) {
    out += margin + line + '\n';
    margin.assign(margin.size(), ' ');
  }
}

// Fits a table to the page: it wraps long text, and then moves columns to further blocks.
class TextTable {
 public:
  TextTable(const Table& table, std::span<const Row> rows)
      : table_(table), rows_(rows), widths_(table.columns.size(), 1) {
    std::vector<std::string>& headings = lines_.emplace_back();
    for (const Column& column : table.columns) headings.push_back(Printable(column.heading));
    for (const Row& row : rows) {
      std::vector<std::string>& line = lines_.emplace_back();
      for (const Entry& entry : row.entries) line.push_back(Printable(entry.text));
      if (!row.group.empty()) indent_ = kGap;
    }
    // A name stays in one piece, so that it can be searched for.
    constexpr size_t kNeverWrapped = 26, kLongestWord = 40;
    std::vector<size_t> least(widths_.size(), kNeverWrapped);
    for (const std::vector<std::string>& line : lines_) {
      for (size_t i = 0; i < line.size(); ++i) {
        widths_[i] = std::clamp(WidthOf(line[i]), widths_[i], kPageWidth);
        least[i] =
            std::clamp(WidthOf(line[i].substr(0, line[i].find(' '))), least[i], kLongestWord);
      }
    }
    while (BlockWidth(1, widths_.size()) > kPageWidth) {
      size_t* widest = nullptr;
      for (size_t i = 0; i < widths_.size(); ++i) {
        if (widths_[i] > least[i] && (widest == nullptr || widths_[i] > *widest))
          widest = &widths_[i];
      }
      if (widest == nullptr) break;
      --*widest;
    }
  }

  void AppendTo(std::string& out) const {
    size_t from = 1;
    do {
      size_t to = std::min(from + 1, widths_.size());
      while (to < widths_.size() && BlockWidth(from, to + 1) <= kPageWidth + kLeeway) ++to;
      if (from > 1) out += '\n';
      AppendLine(out, lines_[0], from, to);
      for (size_t i = 0; i < rows_.size(); ++i) {
        const std::string& group = rows_[i].group;
        if (!group.empty() && (i == 0 || group != rows_[i - 1].group)) AppendParagraph(out, group);
        AppendLine(out, lines_[i + 1], from, to);
      }
      from = to;
    } while (from < widths_.size());
  }

 private:
  static constexpr size_t kLeeway = 6;  // Better than a block for one stray column.

  size_t BlockWidth(size_t from, size_t to) const {
    return std::accumulate(widths_.begin() + from, widths_.begin() + to,
                           indent_ + widths_[0] + kGap * (to - from));
  }

  void AppendLine(std::string& out, const std::vector<std::string>& texts, size_t from,
                  size_t to) const {
    std::vector<std::string> lines;
    size_t offset = indent_;
    for (size_t column = 0; column < to; column = std::max(column + 1, from)) {
      const std::vector<std::string> parts = Wrapped(texts[column], widths_[column]);
      lines.resize(std::max(lines.size(), parts.size()));
      for (size_t i = 0; i < parts.size(); ++i) {
        if (parts[i].empty()) continue;
        const size_t pad = table_.columns[column].numeric ? widths_[column] - WidthOf(parts[i]) : 0;
        lines[i].append(offset + pad - WidthOf(lines[i]), ' ').append(parts[i]);
      }
      offset += widths_[column] + kGap;
    }
    for (const std::string& line : lines) out += line + '\n';
  }

  const Table& table_;
  std::span<const Row> rows_;
  std::vector<std::vector<std::string>> lines_;  // The headings, then each row.
  std::vector<size_t> widths_;
  size_t indent_ = 0;
};

void AppendHeading(std::string& out, std::string_view title) {
  constexpr size_t kLeastRule = 3;
  const std::string opening = "== " + Printable(title) + " ";
  const size_t rule = kPageWidth - std::min(WidthOf(opening), kPageWidth - kLeastRule);
  out += '\n';
  AppendParagraph(out, opening + std::string(rule, '='));
}

}  // namespace

std::string AsText(const Document& document, bool full) {
  std::string out;
  AppendParagraph(out, document.title);
  if (!document.caveat.empty()) AppendParagraph(out, document.caveat);
  for (const std::string& line : document.setting) AppendParagraph(out, line);
  for (const Section& section : document.sections) {
    for (const Table& table : section.tables) {
      const size_t shown = full ? table.rows.size() : std::min(table.rows.size(), table.brief_rows);
      if (shown == 0) continue;
      AppendHeading(out, table.title);
      TextTable(table, std::span(table.rows).first(shown)).AppendTo(out);
      if (shown < table.rows.size()) {
        out += fmt::format("... and {}, which `rocksbench report --full` shows.\n",
                           CountOf(table.rows.size() - shown, "more row"));
      }
      for (const std::string& footnote : table.footnotes) AppendParagraph(out, footnote);
    }
  }
  if (!document.notes.empty()) AppendHeading(out, "Notes");
  for (const std::string& note : document.notes) AppendParagraph(out, note, "- ");
  // Last, where a terminal leaves it in sight.
  AppendHeading(out, "Answer");
  for (const std::string& paragraph : document.answer) AppendParagraph(out, paragraph);
  return out;
}

std::string WarningsAsText(const std::vector<Warning>& warnings) {
  std::string out;
  for (const Warning& warning : warnings) {
    AppendParagraph(out, fmt::format("{} [{}]", warning.finding, warning.id), "warning: ");
    if (!warning.remedy.empty()) AppendParagraph(out, warning.remedy, " remedy: ");
  }
  return out;
}

}  // namespace rocksbench
