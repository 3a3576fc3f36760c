#include "study/request.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "records/defaults.h"
#include "study/preset.h"
#include "study/study_file.h"

namespace rocksbench {
namespace {

std::pair<std::string, std::string> SplitAssignment(std::string_view option,
                                                    const std::string& text) {
  const size_t equals = text.find('=');
  const size_t name = text.find_first_not_of('-');
  if (equals == std::string::npos || equals == name) {
    throw InputError("--{} takes {}, not '{}'", option,
                     option == "preset" ? "group=name"
                     : option == "set"  ? "flag=value"
                                        : "flag=a,b",
                     text);
  }
  return {text.substr(name, equals - name), text.substr(equals + 1)};
}

std::vector<std::string> CommaItems(std::string_view option,
                                    const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    const std::vector<std::string> pieces = Split(list, ',');
    if (pieces.empty() || std::ranges::contains(pieces, "")) {
      throw InputError("--{} has an empty item in '{}'; separate items with single commas", option,
                       list);
    }
    items.insert(items.end(), pieces.begin(), pieces.end());
  }
  return items;
}

// What the command line says of a flag replaces the study's sweep of it.
void DropAxis(Study& study, const std::string& flag) {
  for (std::vector<Axis>* axes : {&study.vary, &study.across}) {
    std::erase_if(*axes, [&](const Axis& axis) { return axis.flag == flag; });
  }
}

std::vector<Axis> RequestedAxes(Study& study, std::string_view option,
                                const std::vector<std::string>& texts) {
  std::vector<Axis> axes;
  for (const std::string& text : texts) {
    const auto [flag, values] = SplitAssignment(option, text);
    DropAxis(study, flag);
    axes.push_back({flag, CommaItems(option, {values})});
  }
  return axes;
}

// A step that the study has keeps its own flags, and the unmeasured steps that lead up to it.
std::vector<Step> PickSteps(const std::vector<Step>& known, const std::vector<std::string>& names) {
  std::vector<Step> steps;
  auto passed = known.begin();
  for (const std::string& name : names) {
    const auto step = std::ranges::find(known, name, [](const Step& step) {
      return !step.measured ? "" : step.name.empty() ? step.benchmark : step.name;
    });
    for (; passed < step; ++passed) {
      if (!passed->measured) steps.push_back(*passed);
    }
    steps.push_back(step != known.end() ? *step : Step{.benchmark = name});
    steps.back().picked = true;
  }
  return steps;
}

Study DefaultStudy(const StudyRequest& request) {
  Study study = LoadStudy("quick");
  if (!request.vary.empty() || !request.across.empty() || !request.releases.empty()) {
    study.vary.clear();
    study.title.clear();
  }

  return study;
}

// Its steps are known once a driver has read the command.
Study PastedStudy(const StudyRequest& request) {
  if (!request.study.empty() || !request.steps.empty() ||
      request.regime == WordOf(Regime::kSteady)) {
    throw InputError(
        "a db_bench command names its own benchmarks and runs them as they are. Leave out the "
        "study, --steps and --regime, or give the command's flags with --set instead.");
  }
  Study study{
      .name = "db_bench", .db_bench_command = request.db_bench_command, .regime = Regime::kSettled};
  std::vector<std::string>& words = study.db_bench_command;
  if (!words[0].starts_with('-')) words.erase(words.begin());  // The program's name.
  if (words.empty())
    throw InputError("the db_bench command has no flags; name at least --benchmarks");
  return study;
}

}  // namespace

Study RequestedStudy(const StudyRequest& request) {
  Study study = !request.db_bench_command.empty() ? PastedStudy(request)
                : request.study.empty()           ? DefaultStudy(request)
                                                  : LoadStudy(request.study);
  const size_t own_sweeps = study.vary.size();
  if (!request.steps.empty())
    study.steps = PickSteps(study.steps, CommaItems("steps", request.steps));
  if (!request.releases.empty()) study.releases = CommaItems("release", request.releases);
  TextMap presets;
  for (const std::string& text : request.presets) {
    const auto [group, name] = SplitAssignment("preset", text);
    presets[group] = name;
  }
  ApplyPresets(study, presets);
  for (const std::string& text : request.set) {
    const auto [name, value] = SplitAssignment("set", text);
    DropAxis(study, name);
    (study.variables.contains(name) ? study.variables : study.overrides)[name] = value;
  }
  const std::vector<Axis> vary = RequestedAxes(study, "vary", request.vary);
  const std::vector<Axis> across = RequestedAxes(study, "across", request.across);
  study.vary.insert(study.vary.end(), vary.begin(), vary.end());
  study.across.insert(study.across.end(), across.begin(), across.end());
  // The title asks about arms that are gone.
  if (own_sweeps > 0 && study.vary.empty()) study.title.clear();

  if (request.numbers.contains("precision") || request.numbers.contains("budget"))
    study.effort.trials.reset();
  for (const auto& [name, text] : request.numbers) SetStudyNumber(study, name, text);
  study.effort.budget_is_strict = request.numbers.contains("budget");
  if (!request.metric.empty()) study.metric = request.metric;
  if (!request.regime.empty()) study.regime = ParseWord<Regime>("regime", request.regime);
  if (!request.defaults.empty()) {
    DropAxis(study, kDefaultsFlag);
    study.set[kDefaultsFlag] = WordOf(ParseWord<Defaults>("defaults", request.defaults));
  }
  return study;
}

}  // namespace rocksbench
