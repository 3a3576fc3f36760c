#include "driver/flags/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

const Choice& FindChoice(const FlagType& type, std::string_view text) {
  std::vector<std::string> names;
  for (const Choice& choice : type.choices) {
    if (boost::iequals(text, choice.name) ||
        (!choice.value.empty() && boost::iequals(text, choice.value)) ||
        (type.numbered && text == std::to_string(names.size()))) {
      RequireRelease(choice.since, choice.name);
      return choice;
    }
    names.emplace_back(choice.name);
  }
  throw InputError("unknown value '{}'.{}", text, Suggest(text, names));
}

std::string JoinChoices(const FlagType& type, std::string_view text,
                        std::string_view Choice::*spelling) {
  std::vector<std::string_view> spellings;
  for (const std::string& piece : Split(text, ':')) {
    spellings.push_back(FindChoice(type, piece).*spelling);
  }
  return fmt::format("{}", fmt::join(spellings, ":"));
}

template <class T>
std::string InRange(const FlagType& type, T number) {
  if (number < type.min) throw InputError("{} is too small; the least is {}", number, type.min);
  if (number > type.max) throw InputError("{} is too large; the most is {}", number, type.max);
  return fmt::format("{}", number);
}

std::string NormaliseAs(const FlagType& type, std::string_view text) {
  switch (type.kind) {
    case FlagType::kBool:
      for (const char* yes : {"1", "true", "t", "yes", "y"}) {
        if (boost::iequals(text, yes)) return "1";
      }
      for (const char* no : {"0", "false", "f", "no", "n"}) {
        if (boost::iequals(text, no)) return "0";
      }
      throw InputError("'{}' is not 0, 1, true or false", text);
    case FlagType::kInteger:
      return InRange(type, ParseAmount(text));
    case FlagType::kReal:
      return InRange(type, ParseFraction(text));
    case FlagType::kSeconds:
      return InRange(type, ParseSeconds(text));
    case FlagType::kChoice:
      return std::string(FindChoice(type, text).name);
    case FlagType::kChoiceList:
      return JoinChoices(type, text, &Choice::name);
    case FlagType::kText:
      break;
  }
  return std::string(text);
}

}  // namespace

const std::vector<const Flag*>& AllFlags() {
  static const std::vector<const Flag*> all = [] {
    std::vector<const Flag*> flags;
    for (const FlagGroup& group : FlagGroups()) {
      for (const Flag& flag : group.flags) flags.push_back(&flag);
    }
    return flags;
  }();
  return all;
}

const Flag* KnownFlag(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Flag*> flags;
    for (const Flag* flag : AllFlags()) flags[flag->name] = flag;
    return flags;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

const Flag& FindFlag(std::string_view name) {
  if (const Flag* flag = KnownFlag(name)) return *flag;
  std::vector<std::string> names;
  for (const Flag* flag : AllFlags()) names.emplace_back(flag->name);
  RefuseDriverName("flag", name, names);
}

std::string Normalise(const Flag& flag, std::string_view text) {
  RequireRelease(flag.since, flag.name);
  try {
    return NormaliseAs(flag.type, text);
  } catch (const Unsupported&) {
    throw;
  } catch (const InputError& error) {
    throw InputError("{}: {}", flag.name, error.what());
  }
}

std::string OptionValue(const Flag& flag, const std::string& value) {
  if (flag.type.kind == FlagType::kBool) return value == "1" ? "true" : "false";
  return flag.type.choices.empty() ? value : JoinChoices(flag.type, value, &Choice::value);
}

}  // namespace rocksbench::driver
