#include "parse_support.h"

#include <boost/algorithm/string/replace.hpp>

namespace rocksbench::test {

std::string FixturePath(const std::string& name) { return SourceDir() / "tests/parse/data" / name; }
std::string Fixture(const std::string& name) { return ReadFile(FixturePath(name)); }

ParsedDocument ParseText(const std::string& text) {
  const TempDir folder;
  WriteFile(folder / "input", text);
  return ParseDocument(folder / "input");
}

Json Figures(const ParsedDocument& document) {
  Json json = document;
  json.erase("file");
  for (Json& list : json) {
    if (!list.is_array()) continue;
    for (Json& record : list) record.erase("line");
  }
  return json;
}

std::vector<std::string> Warnings(const ParsedDocument& document) {
  std::vector<std::string> warnings;
  warnings.reserve(document.warnings.size());
  for (const ParseWarning& warning : document.warnings) {
    warnings.push_back(warning.id + ':' + std::to_string(warning.line));
  }
  return warnings;
}

std::string Replaced(const std::string& text, const std::string& from, const std::string& to) {
  if (!text.contains(from)) throw std::logic_error("the text lacks " + from);
  return boost::replace_all_copy(text, from, to);
}

std::string Message(const std::string& body) {
  return "2024/01/05-10:00:00.000000 7f82bd676200 " + body + '\n';
}

}  // namespace rocksbench::test
