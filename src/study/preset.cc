#include "study/preset.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

TextMap PresetValues(const PresetGroup& group, const std::string& name) {
  std::vector<std::string> names;
  for (const Preset& preset : group.presets) {
    for (const std::string& pattern : preset.names) {
      if (const auto numbers = MatchPresetName(pattern, name))
        return Overlay(preset.values, *numbers);
      names.push_back(pattern);
    }
  }
  throw InputError("unknown {} '{}'. The choices are {}.", group.name, name,
                   fmt::join(names, ", "));
}

}  // namespace

std::optional<TextMap> MatchPresetName(std::string_view pattern, std::string_view name) {
  TextMap numbers;
  while (!pattern.empty()) {
    const size_t close = pattern.starts_with('{') ? pattern.find('}') : std::string_view::npos;
    if (close == std::string_view::npos) {
      if (!name.starts_with(pattern[0])) return {};
      pattern.remove_prefix(1);
      name.remove_prefix(1);
      continue;
    }
    const std::string_view digits = name.substr(0, name.find_first_not_of("0123456789"));
    if (digits.empty()) return {};
    numbers[std::string(pattern.substr(1, close - 1))] = digits;
    pattern.remove_prefix(close + 1);
    name.remove_prefix(digits.size());
  }
  return name.empty() ? std::optional(numbers) : std::nullopt;
}

void ApplyPresets(Study& study, const TextMap& chosen) {
  std::vector<std::string> groups;
  groups.reserve(study.presets.size());
  for (const PresetGroup& group : study.presets) groups.push_back(group.name);
  if (groups.empty() && !chosen.empty())
    throw InputError("the study {} has no presets; leave out --preset", study.name);
  for (const auto& [group, name] : chosen) RequireKnown("preset group", group, groups);
  for (const PresetGroup& group : study.presets) {
    const auto named = chosen.find(group.name);
    const TextMap values =
        named == chosen.end() ? group.presets.front().values : PresetValues(group, named->second);
    for (const auto& [name, value] : values) {
      (study.variables.contains(name) ? study.variables : study.set)[name] = value;
      study.built_in.erase(name);
      if (group.built_in && named == chosen.end() && study.set.contains(name))
        study.built_in.insert(name);
    }
  }
}

}  // namespace rocksbench
