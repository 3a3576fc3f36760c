#include "study/sweep.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench {
namespace {

void RequireAtMost(size_t count, size_t limit, std::string_view what) {
  if (count > limit)
    throw InputError("this study has more than {} {}, the limit. Split it into several runs.",
                     limit, what);
}

std::string JoinWords(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + " " + second;
}

template <class T>
void NumberRepeatedNames(std::vector<T>& items) {
  std::set<std::string> taken;
  for (T& item : items) {
    const std::string name = item.name;
    for (int copy = 2; !taken.insert(item.name).second; ++copy)
      item.name = fmt::format("{} #{}", name, copy);
  }
}

// Formulas that come to the same value, as 2 and "= cores" may, count once.
std::vector<std::string> AxisValues(const Axis& axis, const Study& study,
                                    const Formulas& formulas) {
  const bool has_formula =
      std::ranges::any_of(axis.values, [](const auto& text) { return text.starts_with('='); });
  std::vector<std::string> values;
  for (const std::string& text : axis.values) {
    std::string value = formulas.Resolve(axis.flag, text, Overlay(study.set, study.overrides));
    if (!has_formula || !std::ranges::contains(values, value)) values.push_back(std::move(value));
  }
  return values;
}

template <class T>
std::vector<T> Multiply(std::vector<T> items, const std::vector<Axis>& axes, const Study& study,
                        const Formulas& formulas, size_t limit, std::string_view what) {
  if (items.empty()) items.emplace_back();
  RequireAtMost(items.size(), limit, what);
  for (const Axis& axis : axes) {
    RequireAtMost(axis.values.size(), limit, what);
    const std::vector<std::string> values = AxisValues(axis, study, formulas);
    RequireAtMost(items.size() * values.size(), limit, what);
    std::vector<T> product;
    for (const T& item : items) {
      for (const std::string& value : values) {
        T& next = product.emplace_back(item);
        next.name = JoinWords(item.name, axis.flag + "=" + value);
        next.flags[axis.flag] = value;
      }
    }
    items = std::move(product);
  }
  return items;
}

void RequireOneSweepForEachFlag(const Study& study) {
  std::set<std::string> swept;
  for (const std::vector<Axis>* axes : {&study.vary, &study.across}) {
    for (const Axis& axis : *axes) {
      if (swept.insert(axis.flag).second) continue;
      throw InputError("{} is swept twice; give all its values in one vary or one across",
                       axis.flag);
    }
  }
}

}  // namespace

TextMap Overlay(TextMap flags, const TextMap& later) {
  for (const auto& [name, value] : later) flags[name] = value;
  return flags;
}

std::vector<StudyArm> SweepArms(const Study& study, const std::vector<std::string>& releases,
                                const Formulas& formulas) {
  RequireOneSweepForEachFlag(study);
  const std::vector<StudyArm> settings =
      Multiply(study.arms, study.vary, study, formulas, kMostArms, "arms");
  const std::vector<std::string>& compared =
      study.releases == std::vector<std::string>{"all"} ? releases : study.releases;
  RequireAtMost(settings.size() * compared.size(), kMostArms, "arms");
  std::vector<StudyArm> arms = compared.empty() ? settings : std::vector<StudyArm>();
  for (const std::string& release : compared) {
    for (StudyArm arm : settings) {
      if (!arm.release.empty()) {
        throw InputError(
            "the arm '{}' names its own release, so it cannot also run on a list of them; drop one",
            arm.name);
      }
      arm.release = release;
      arm.name = JoinWords(release, arm.name);
      arms.push_back(std::move(arm));
    }
  }
  for (StudyArm& arm : arms) {
    if (arm.release.empty()) arm.release = releases.front();
    if (arm.name.empty()) arm.name = arm.release;
    if (std::ranges::contains(releases, arm.release)) continue;
    throw InputError("unknown release '{0}'.{1} 'rocksbench releases add {0}' adds one.",
                     arm.release, Suggest(arm.release, releases));
  }
  NumberRepeatedNames(arms);
  return arms;
}

std::vector<Condition> SweepConditions(const Study& study, const Formulas& formulas) {
  auto conditions =
      Multiply(study.conditions, study.across, study, formulas, kMostConditions, "conditions");
  NumberRepeatedNames(conditions);
  return conditions;
}

std::vector<Step> NamedSteps(const Study& study) {
  RequireAtMost(study.steps.size(), kMostSteps, "steps");
  std::vector<Step> steps = study.steps;
  for (Step& step : steps) {
    if (step.name.empty()) step.name = step.benchmark + (step.measured ? "" : " (unmeasured)");
  }
  NumberRepeatedNames(steps);
  return steps;
}

}  // namespace rocksbench
