#include "driver/flags/flag_files.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/error.h"

namespace rocksbench {
const std::map<std::string_view, std::string_view>& FlagFiles();
}

namespace rocksbench::driver {
namespace {

using Cells = std::vector<std::string_view>;

// Unlike Split, it copies nothing, so flags can point into the embedded file.
Cells CellsOf(std::string_view text, char separator) {
  Cells cells;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string_view cell = text.substr(start, end - start);
    cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
    cells.push_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
    start = end + 1;
  }
  return cells;
}

template <class AddRow>
std::vector<FlagGroup> ReadGroups(std::string_view file, size_t columns, AddRow add_row) {
  std::vector<FlagGroup> groups;
  for (const std::string_view line : CellsOf(FlagFiles().at(file), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      groups.push_back({line.substr(1, line.size() - 2)});
      continue;
    }
    const Cells row = CellsOf(line, '|');
    if (groups.empty() || row.size() != columns) throw RunError("{} has a bad row: {}", file, line);
    add_row(row, groups.back());
  }
  return groups;
}

FlagType NumberType(FlagType::Kind kind, std::string_view range) {
  FlagType type{kind, -std::numeric_limits<double>::infinity()};
  if (range.empty()) return type;
  const char *first = std::to_address(range.begin()), *dots = first + range.find("..");
  std::from_chars(first, dots, type.min);
  std::from_chars(dots + 2, first + range.size(), type.max);
  return type;
}

FlagType ParseType(std::string_view text) {
  const Cells words = CellsOf(text, ' ');
  const std::string_view kind = words[0], range = words.size() > 1 ? words[1] : "";
  if (kind == "bool") return {FlagType::kBool};
  if (kind == "text") return {FlagType::kText};
  if (kind == "list") return {FlagType::kList};
  if (kind == "int") return NumberType(FlagType::kInteger, range);
  if (kind == "number") return NumberType(FlagType::kReal, range);
  if (kind == "codec") return {.kind = FlagType::kChoice, .choices = CodecChoices()};
  if (kind != "choice" && kind != "numbered") throw RunError("no flag has the type {}", text);
  FlagType type{.kind = FlagType::kChoice, .numbered = kind == "numbered"};
  for (const std::string_view word : std::span(words).subspan(1)) {
    const Cells sides = CellsOf(word, '=');
    type.choices.push_back({sides.front(), sides.back()});
  }
  return type;
}

}  // namespace

FlagType TypeOfValue(std::string_view value) {
  if (value == "true" || value == "false") return ParseType("bool");
  if (std::ranges::contains(CodecChoices(), value, &Choice::value)) return ParseType("codec");
  if (value.empty() || value.find_first_not_of("-.0123456789") != std::string_view::npos)
    return ParseType("text");
  return ParseType(!value.contains('.') ? "int" : "number");
}

std::vector<FlagGroup> OptionFlagGroups() {
  const std::map<std::string_view, Traits> traits = {{"format", trait::kFormat},
                                                     {"files", trait::kFiles},
                                                     {"load", trait::kLoad},
                                                     {"runtime", trait::kRuntime}};
  return ReadGroups("option_flags.table", 6, [&](const Cells& row, FlagGroup& group) {
    group.flags.emplace_back(row[0], ParseType(row[1]), row[2], traits.at(row[3]),
                             row[4].empty() ? row[0] : row[4], row[5]);
  });
}

std::vector<FlagGroup> LeftOutFlagGroups() {
  return ReadGroups("left_out_flags.table", 2, [](const Cells& row, FlagGroup& group) {
    for (const std::string_view word : CellsOf(row[1], ' ')) {
      const Cells sides = CellsOf(word, '=');
      const std::string_view value = sides.size() > 1 ? sides[1] : "";
      const std::string_view normal = value == "true" ? "1" : value == "false" ? "0" : value;
      Flag& flag = group.flags.emplace_back(sides[0], TypeOfValue(value), normal, trait::kRuntime,
                                            "", row[0]);
      flag.fate = group.title == "Refused" ? Fate::kRefused : Fate::kNoEffect;
    }
  });
}

}  // namespace rocksbench::driver
