#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "analysis/wording.h"
#include "report/document.h"
#include "report/format.h"

namespace rocksbench {
namespace {

// A zero-width space. GitHub links @name and #12 even when they are escaped.
constexpr std::string_view kNoLink = "&#8203;";

std::string MarkdownText(std::string_view raw) {
  const std::string text = Printable(raw);
  const auto in_word = [&](size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool markup = std::string_view("\\`*[]<>|&~$#").contains(c);
    if (markup || (c == '_' && !(in_word(i - 1) && in_word(i + 1)))) out += '\\';
    out += c;
    if ((c == '@' || c == '#') && in_word(i + 1)) out += kNoLink;
  }
  return out;
}

// At the start of a line, more characters are markup: "- ", "1. " and an indent.
std::string MarkdownParagraph(std::string_view raw) {
  std::string text = MarkdownText(raw);
  text.erase(0, text.find_first_not_of(' '));
  const size_t mark = text.find_first_not_of("0123456789");
  if (mark == std::string::npos) return text;
  const bool list = std::string_view(".)").contains(text[mark]) && text[mark + 1] == ' ';
  if (list || text[0] == '-' || text[0] == '+') text.insert(mark, "\\");
  return text;
}

// Inside <summary>, text is HTML.
std::string SummaryText(std::string_view raw) {
  std::string out;
  for (const char c : Printable(raw)) {
    out += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
    if (c == '@' || c == '#') out += kNoLink;
  }
  return out;
}

std::string MarkdownTable(const Table& table, size_t shown) {
  std::string out, rule;
  for (const Column& column : table.columns) {
    out += "| " + MarkdownText(column.heading) + " ";
    rule += column.numeric ? "|--:" : "|:--";
  }
  out += "|\n" + rule + "|\n";
  std::string_view group;
  for (const Row& row : std::span(table.rows).first(shown)) {
    if (!row.group.empty() && row.group != group)
      out += "| **" + MarkdownText(row.group) + "** |\n";
    group = row.group;
    for (const Entry& entry : row.entries) {
      const std::string_view stress = entry.tone == Tone::kPlain ? "" : "**";
      out += fmt::format("| {0}{1}{0} ", stress, MarkdownText(entry.text));
    }
    out += "|\n";
  }
  if (shown < table.rows.size()) {
    out += fmt::format("\n... and {}.\n", CountOf(table.rows.size() - shown, "more row"));
  }
  for (const std::string& note : table.footnotes) out += "\n" + MarkdownParagraph(note) + "\n";
  return out;
}

std::string MarkdownCommand(const std::string& command) {
  return command.empty() ? "" : "\n    " + Printable(command) + "\n";
}

std::string MarkdownOpening(const Document& document) {
  std::string out = "## " + MarkdownText(document.title) + "\n";
  if (!document.caveat.empty()) out += "\n> " + MarkdownParagraph(document.caveat) + "\n";
  out += MarkdownCommand(document.db_bench_command);
  for (const std::string& text : document.answer) out += "\n" + MarkdownParagraph(text) + "\n";
  if (!document.warnings.empty()) out += "\n### Warnings\n\n";
  for (const Warning& warning : document.warnings) {
    out += fmt::format("- **{}**: {} {}\n", MarkdownText(warning.id), MarkdownText(warning.finding),
                       MarkdownText(warning.remedy));
  }
  return out;
}

std::string MarkdownClosing(const Document& document) {
  std::string out;
  if (!document.notes.empty()) out += "\n### Notes\n\n";
  for (const std::string& note : document.notes) out += "- " + MarkdownParagraph(note) + "\n";
  for (const std::string& line : document.setting) out += "\n" + MarkdownParagraph(line) + "\n";
  out += MarkdownCommand(document.command);
  if (!document.command_needs.empty())
    out += "\n" + MarkdownParagraph(document.command_needs) + "\n";
  return out;
}

// The command, the answer and the first table. The closing is folded away.
std::string ForPullRequest(const Document& document) {
  std::string shown;
  if (!document.sections.empty()) {
    for (const Table& table : document.sections.front().tables) {
      if (table.is_legend) {
        for (const Row& row : table.rows)
          shown +=
              "\n" + MarkdownParagraph(row.entries[0].text + ": " + row.entries[1].text) + "\n";
      } else if (table.brief_rows > 0) {
        shown += "\n" + MarkdownTable(table, std::min(table.rows.size(), table.brief_rows));
        break;
      }
    }
  }
  return fmt::format("{}{}\n<details><summary>How it was measured</summary>\n{}\n</details>\n",
                     MarkdownOpening(document), shown, MarkdownClosing(document));
}

}  // namespace

std::string AsMarkdown(const Document& document, bool full) {
  constexpr size_t kGitHubComment = 65000;
  if (!full && !document.db_bench_command.empty()) return ForPullRequest(document);
  const std::string opening = MarkdownOpening(document), closing = MarkdownClosing(document);
  std::vector<const Table*> tables;
  for (const Section& section : document.sections) {
    for (const Table& table : section.tables) tables.push_back(&table);
  }
  // The folded tables go last, so that they get only the room that the others leave.
  std::ranges::stable_partition(tables, [](const Table* table) { return table->brief_rows > 0; });
  std::string body;
  int64_t left_out = 0;
  for (const Table* table : tables) {
    const auto render = [&](size_t shown) {
      const std::string rows = MarkdownTable(*table, shown);
      if (table->brief_rows > 0)
        return fmt::format("\n### {}\n\n{}", MarkdownText(table->title), rows);
      return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n",
                         SummaryText(table->title), rows);
    };
    const auto fits = [&](const std::string& text) {
      return full || opening.size() + body.size() + text.size() + closing.size() < kGitHubComment;
    };
    std::string text = render(table->rows.size());
    if (!fits(text) && table->brief_rows > 0) {
      text = render(std::min(table->rows.size(), table->brief_rows));
    }
    if (fits(text)) {
      body += text;
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) {
    body += fmt::format("\n{} would not fit in a GitHub comment; `--full` prints everything.\n",
                        CountOf(left_out, "more table"));
  }
  return opening + body + closing;
}

}  // namespace rocksbench
