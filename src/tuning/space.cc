#include "tuning/space.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "study/study_file.h"

namespace rocksbench {

const std::map<std::string_view, std::string_view>& BuiltInSpaceFiles();

namespace {

std::string SpaceValue(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_boolean()) return node.as_boolean()->get() ? "1" : "0";
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
  throw InputError("a value is one number, text or true/false");
}

std::vector<std::string> SpaceList(const toml::node& node, std::string_view what) {
  if (!node.is_array()) throw InputError("{} must be a list, in square brackets", what);
  std::vector<std::string> values;
  for (const toml::node& item : *node.as_array()) values.push_back(SpaceValue(item));
  return values;
}

void ReadSpaceEntry(std::string_view key, const toml::node& value, SearchedFlag& searched) {
  RequireKnown("key", key, {"values", "needs", "screen", "with"});
  if (key == "values") searched.values = SpaceList(value, key);
  if (key == "needs") searched.needs = SpaceList(value, key);
  if (key == "screen") {
    if (!value.is_boolean()) throw InputError("screen takes true or false");
    searched.screen = value.as_boolean()->get();
  }
  if (key == "with") {
    if (!value.is_table()) throw InputError("with takes {{ flag = value }}");
    for (const auto& [flag, each] : *value.as_table())
      searched.with[std::string(flag.str())] = SpaceValue(each);
  }
}

SearchedFlag ReadSearchedFlag(std::string_view flag, const toml::node& node) try {
  SearchedFlag searched{.flag = std::string(flag)};
  if (node.is_table()) {
    for (const auto& [key, value] : *node.as_table()) ReadSpaceEntry(key.str(), value, searched);
  } else {
    searched.values = SpaceList(node, "its values");
  }
  if (searched.values.empty()) throw InputError("it has no values; give some, as in [4, 8]");
  for (const std::string& need : searched.needs)
    RequireKnown("need", need, {"reads", "lookups", "writes"});
  return searched;
} catch (const InputError& error) {
  throw InputError("line {}: {}: {}", node.source().begin.line, flag, error.what());
}

SearchSpace LoadSpace(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path))
    throw InputError("--space names '{}', which is not a readable file", path);
  std::string text(kMostStudyBytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMostStudyBytes)
    throw InputError("{} is larger than a search space may be (1 MiB)", path);
  return ParseSpace(text, path);
}

SearchedFlag ParseSearch(const std::string& text) {
  const size_t equals = text.find('='), name = text.find_first_not_of('-');
  SearchedFlag searched;
  if (equals != std::string::npos && equals != name)
    searched = {text.substr(name, equals - name), Split(text.substr(equals + 1), ',')};
  if (searched.values.empty() || std::ranges::contains(searched.values, ""))
    throw InputError("--search takes flag=a,b,c, not '{}'", text);
  return searched;
}

}  // namespace

std::string_view BuiltInSpaceText() { return BuiltInSpaceFiles().at("space.toml"); }

SearchSpace ParseSpace(std::string_view toml, const std::string& source) try {
  RequireShallowKeys(toml);
  SearchSpace space;
  for (const toml::table file = toml::parse(toml); const auto& [flag, node] : file)
    space.flags.push_back(ReadSearchedFlag(flag.str(), node));
  if (space.flags.empty()) throw InputError("it names no flag to search");
  return space;
} catch (const toml::parse_error& error) {
  throw InputError(
      "{}: line {}: {}. A search space is TOML in UTF-8; 'rocksbench tune --print-space' prints "
      "one to copy.",
      source, error.source().begin.line, error.description());
} catch (const InputError& error) {
  throw InputError("{}: {}", source, error.what());
}

SearchSpace RequestedSpace(const std::string& file, const std::vector<std::string>& searches) {
  SearchSpace built_in = ParseSpace(BuiltInSpaceText(), "the built-in search space");
  built_in.built_in = true;
  if (file.empty() && searches.empty()) return built_in;
  SearchSpace space = file.empty() ? SearchSpace() : LoadSpace(file);
  std::set<std::string> named;
  for (const std::string& text : searches) {
    SearchedFlag searched = ParseSearch(text);
    if (!named.insert(searched.flag).second)
      throw InputError("{} is searched twice; give all its values in one --search", searched.flag);
    const auto known = std::ranges::find(built_in.flags, searched.flag, &SearchedFlag::flag);
    searched.screen = known != built_in.flags.end() && known->screen;
    std::erase_if(space.flags,
                  [&](const SearchedFlag& each) { return each.flag == searched.flag; });
    space.flags.push_back(std::move(searched));
  }
  return space;
}

}  // namespace rocksbench
