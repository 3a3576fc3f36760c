#include "study/study_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "records/defaults.h"

namespace rocksbench {

const std::map<std::string_view, std::string_view>& BuiltInStudyFiles();

namespace {

[[noreturn]] void Refuse(const toml::node& node, const std::string& message) {
  throw InputError("line {}: {}", node.source().begin.line, message);
}

// toml++ sorts keys, but arms are named in the order that their flags were written.
std::vector<std::pair<std::string, const toml::node*>> EntriesOf(const toml::node& node,
                                                                 std::string_view what) {
  if (!node.is_table()) Refuse(node, fmt::format("{} must be a table of name = value lines", what));
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, value] : *node.as_table()) entries.emplace_back(key.str(), &value);
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

const toml::array& ItemsOf(const toml::node& node, std::string_view what) {
  if (!node.is_array() || node.as_array()->empty()) {
    Refuse(node, fmt::format("{} must be a list of one or more items, in square brackets", what));
  }
  return *node.as_array();
}

std::string ScalarOf(const toml::node& node, std::string_view what) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_boolean()) return node.as_boolean()->get() ? "1" : "0";
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
  Refuse(node, fmt::format("{} takes one number, text or true/false. Lists to compare go under "
                           "[vary]; a list inside one value uses colons.",
                           what));
}

bool BoolOf(const toml::node& node, std::string_view what) {
  if (!node.is_boolean()) Refuse(node, fmt::format("{} takes true or false", what));
  return node.as_boolean()->get();
}

std::vector<std::string> ScalarsOf(const toml::node& node, std::string_view what) {
  std::vector<std::string> values;
  for (const toml::node& item : ItemsOf(node, what)) values.push_back(ScalarOf(item, what));
  return values;
}

TextMap TextMapOf(const toml::node& node, std::string_view what) {
  TextMap values;
  for (const auto& [name, value] : EntriesOf(node, what)) values[name] = ScalarOf(*value, name);
  return values;
}

std::vector<Axis> AxesOf(const toml::node& node, std::string_view what) {
  std::vector<Axis> axes;
  for (const auto& [flag, values] : EntriesOf(node, what))
    axes.push_back({flag, ScalarsOf(*values, flag)});
  return axes;
}

std::string TakeRequired(TextMap& values, const std::string& key, const toml::node& node,
                         std::string_view what) {
  auto entry = values.extract(key);
  if (entry.empty() || entry.mapped().empty())
    Refuse(node, fmt::format("{} needs {} = \"...\"", what, key));
  return entry.mapped();
}

Step StepOf(const toml::node& node) {
  if (!node.is_table()) return {.benchmark = ScalarOf(node, "a step")};
  Step step{.flags = TextMapOf(node, "a step")};
  step.benchmark = TakeRequired(step.flags, "benchmark", node, "a step");
  if (const auto name = step.flags.extract("name")) step.name = name.mapped();
  if (step.flags.erase("measure") > 0)
    step.measured = BoolOf(*node.as_table()->get("measure"), "measure");
  return step;
}

StudyArm ArmOf(const toml::node& node) {
  StudyArm arm;
  for (const auto& [key, value] : EntriesOf(node, "[[arm]]")) {
    if (key == "env") {
      arm.env = TextMapOf(*value, key);
    } else if (key == "wrapper") {
      arm.wrapper = ScalarsOf(*value, key);
    } else if (key == "release") {
      arm.release = ScalarOf(*value, key);
    } else if (key == "optional") {
      arm.optional = BoolOf(*value, key);
    } else {
      arm.flags[key] = ScalarOf(*value, key);
    }
  }
  arm.name = TakeRequired(arm.flags, "name", node, "[[arm]]");
  return arm;
}

Condition ConditionOf(const toml::node& node) {
  Condition condition{.flags = TextMapOf(node, "[[condition]]")};
  condition.name = TakeRequired(condition.flags, "name", node, "[[condition]]");
  return condition;
}

std::vector<PresetGroup> PresetsOf(const toml::node& node) {
  std::vector<PresetGroup> groups;
  for (const auto& [name, table] : EntriesOf(node, "[preset]")) {
    PresetGroup& group = groups.emplace_back(name);
    for (const auto& [names, values] : EntriesOf(*table, "a group of presets"))
      group.presets.push_back({Split(names, ','), TextMapOf(*values, "a preset")});
    if (group.presets.empty()) Refuse(*table, fmt::format("[preset.{}] holds no preset", name));
  }
  return groups;
}

template <class Convert>
auto EachOf(const toml::node& node, std::string_view what, Convert convert) {
  std::vector<decltype(convert(node))> items;
  for (const toml::node& item : ItemsOf(node, what)) items.push_back(convert(item));
  return items;
}

// Where the string or comment that opens at `start` ends.
size_t EndOfTomlText(std::string_view toml, size_t start) {
  const char mark = toml[start];
  if (mark == '#') return std::min(toml.find('\n', start), toml.size());
  const bool tripled = toml.substr(start, 3) == std::string(3, mark);
  const std::string close(tripled ? 3 : 1, mark);
  size_t at = start + close.size();
  while (at < toml.size() && toml.substr(at, close.size()) != close)
    at += mark == '"' && toml[at] == '\\' ? 2 : 1;
  return std::min(tripled ? toml.find_first_not_of(mark, at) : at + 1, toml.size());
}

Study BuiltInStudy(const std::string& name) {
  Study study = ParseStudy(BuiltInStudyText(name), name);
  for (const auto& [flag, value] : study.set) study.built_in.insert(flag);
  // It fills in what the user's own options leave open, so it need not yield to them.
  study.built_in.erase(kDefaultsFlag);
  for (Step& step : study.steps) step.built_in = true;
  for (PresetGroup& group : study.presets) group.built_in = true;
  return study;
}

void ReadStudyEntry(Study& study, const std::string& key, const toml::node& value) {
  static const std::vector<std::string> keys = {
      "title",     "base",      "steps",    "let",    "set",     "vary",      "across",
      "arm",       "condition", "releases", "tables", "metric",  "threshold", "trials",
      "precision", "budget",    "preset",   "regime", "defaults"};
  if (!std::ranges::contains(keys, key)) {
    Refuse(value, fmt::format("unknown key '{}'.{} Driver flags go under [set].", key,
                              Suggest(key, keys)));
  }
  if (key == "title") study.title = ScalarOf(value, key);
  if (key == "metric") study.metric = ScalarOf(value, key);
  if (key == "regime") study.regime = ParseWord<Regime>(key, ScalarOf(value, key));
  if (key == "steps") study.steps = EachOf(value, key, StepOf);
  if (key == "arm") study.arms = EachOf(value, "[[arm]]", ArmOf);
  if (key == "condition") study.conditions = EachOf(value, "[[condition]]", ConditionOf);
  if (key == "let") study.variables = TextMapOf(value, "[let]");
  if (key == "set") study.set = TextMapOf(value, "[set]");
  if (key == "preset") study.presets = PresetsOf(value);
  if (key == "vary") study.vary = AxesOf(value, "[vary]");
  if (key == "across") study.across = AxesOf(value, "[across]");
  if (key == "tables") study.tables = ScalarsOf(value, key);
  if (key == "releases")
    study.releases = value.is_string() ? std::vector{ScalarOf(value, key)} : ScalarsOf(value, key);
  if (key == "threshold" || key == "trials" || key == "precision" || key == "budget") {
    SetStudyNumber(study, key, ScalarOf(value, key));
  }
}

}  // namespace

// toml++ limits how deep values nest, but not dotted keys, and then overflows the stack.
void RequireShallowKeys(std::string_view toml) {
  constexpr int kMostParts = 8;
  int parts = 1;
  for (size_t at = 0; (at = toml.find_first_of("\"'#.=,\n", at)) != std::string_view::npos;) {
    if (toml[at] == '"' || toml[at] == '\'' || toml[at] == '#') {
      at = EndOfTomlText(toml, at);
      continue;
    }
    parts = toml[at++] == '.' ? parts + 1 : 1;
    if (parts <= kMostParts) continue;
    throw InputError("line {}: a key has more than {} dotted parts. Put text with dots in quotes.",
                     std::ranges::count(toml.substr(0, at), '\n') + 1, kMostParts);
  }
}

Study ParseStudy(std::string_view toml, const std::string& source) try {
  if (toml.contains('\0')) {
    throw InputError("this is not UTF-8 text; save it as UTF-8, not UTF-16");
  }
  RequireShallowKeys(toml);
  const toml::table file = toml::parse(toml);
  Study study{.name = std::filesystem::path(source).stem()};
  for (const auto& [key, value] : EntriesOf(file, "a study")) ReadStudyEntry(study, key, *value);
  if (const toml::node* whose = file.get("defaults")) {
    study.set[kDefaultsFlag] =
        WordOf(ParseWord<Defaults>("defaults", ScalarOf(*whose, "defaults")));
  }
  if (const toml::node* name = file.get("base")) {
    Study base = BuiltInStudy(ScalarOf(*name, "base"));
    for (const std::string& flag : base.built_in) {
      if (!study.set.contains(flag)) study.built_in.insert(flag);
    }
    study.set.merge(base.set);
    study.variables.merge(base.variables);
    if (study.steps.empty()) study.steps = base.steps;
    if (study.presets.empty()) study.presets = base.presets;
  }
  return study;
} catch (const toml::parse_error& error) {
  throw InputError(
      "{}: line {}: {}. A study is TOML in UTF-8; 'rocksbench studies quick' prints one to copy.",
      source, error.source().begin.line, error.description());
} catch (const InputError& error) {
  throw InputError("{}: {}", source, error.what());
}

Study LoadStudy(const std::string& name_or_path) {
  if (BuiltInStudyFiles().contains(name_or_path + ".toml")) return BuiltInStudy(name_or_path);
  std::ifstream file(name_or_path, std::ios::binary);
  if (const bool folder = std::filesystem::is_directory(name_or_path); !file || folder) {
    throw InputError(
        "'{}' is neither a built-in study nor a readable file.{}", name_or_path,
        folder ? " A result folder goes after --out, and a database after --from-db."
               : Suggest(name_or_path, BuiltInStudyNames()) + " A benchmark goes after --steps.");
  }
  std::string text(kMostStudyBytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMostStudyBytes) {
    throw InputError("{} is larger than a study may be (1 MiB). Use [vary] for long lists of arms.",
                     name_or_path);
  }
  return ParseStudy(text, name_or_path);
}

std::vector<std::string> BuiltInStudyNames() {
  std::vector<std::string> names;
  for (const auto& [file, text] : BuiltInStudyFiles())
    names.push_back(std::filesystem::path(file).stem());
  return names;
}

std::string_view BuiltInStudyText(const std::string& name) {
  RequireKnown("study", name, BuiltInStudyNames());
  return BuiltInStudyFiles().at(name + ".toml");
}

}  // namespace rocksbench
