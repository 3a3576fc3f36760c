#include "driver/flags/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "driver/db/release.h"
#include "records/family_flag.h"

namespace rocksbench::driver {
namespace {

const Choice& FindChoice(const FlagType& type, std::string_view text) {
  std::vector<std::string> names;
  for (const Choice& choice : type.choices) {
    if (boost::iequals(text, choice.name) ||
        (!choice.value.empty() && boost::iequals(text, choice.value)) ||
        (type.numbered && text == std::to_string(names.size()))) {
      if (!choice.supported) RefuseAsMissing(choice.name, choice.since);
      return choice;
    }
    names.emplace_back(choice.name);
  }
  throw InputError("unknown value '{}'.{}", text, Suggest(text, names));
}

std::string JoinChoices(const FlagType& type, std::string_view text,
                        std::string_view Choice::* spelling) {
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
    case FlagType::kList:
      return boost::replace_all_copy(std::string(text), ",", ":");
    case FlagType::kText:
      break;
  }
  return std::string(text);
}

}  // namespace

Flag::Flag(std::string_view name, FlagType type, std::string_view default_value, Traits traits,
           std::string_view option, std::string_view help, Version since,
           std::optional<bool> detected)
    : name(name),
      type(std::move(type)),
      default_value(default_value),
      traits(traits),
      option(option),
      help(help),
      since(since),
      supported(detected.value_or(ReleaseHas(since))) {}

const std::vector<Choice>& CodecChoices() {
  static const std::vector<Choice> codecs = {{"none", "kNoCompression"},
                                             {"snappy", "kSnappyCompression"},
                                             {"zlib", "kZlibCompression"},
                                             {"bzip2", "kBZip2Compression"},
                                             {"lz4", "kLZ4Compression"},
                                             {"lz4hc", "kLZ4HCCompression"},
                                             {"zstd", "kZSTD"}};
  return codecs;
}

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
  if (const auto parts = SplitFamilyFlag(name, KnownFlag)) {
    const Flag& flag = *KnownFlag(parts->flag);
    if (flag.traits.per_family) return flag;
    throw InputError("{0} cannot be set for one column family; give it as {0} alone", flag.name);
  }
  const std::string_view prefix =
      name.starts_with(kFamilyFlagPrefix) ? name.substr(0, name.rfind('.') + 1) : "";
  std::vector<std::string> names;
  for (const Flag* flag : AllFlags()) names.emplace_back(flag->name);
  if (prefix == kFamilyFlagPrefix)
    throw InputError("'{}' names no column family; write cf.NAME.FLAG", name);
  RefuseDriverName("flag", name.substr(prefix.size()), names);
}

std::string Normalise(const Flag& flag, std::string_view text) {
  if (!flag.supported) RefuseAsMissing(flag.name, flag.since);
  try {
    std::string value = NormaliseAs(flag.type, text);
    if (flag.fate == Fate::kRefused && value != flag.default_value)
      throw InputError("this flag is refused. {}", flag.help);
    return value;
  } catch (const Unsupported&) {
    throw;
  } catch (const InputError& error) {
    throw InputError("{}: {}", flag.name, error.what());
  }
}

int64_t ChoiceNumber(const Flag& flag, std::string_view value) {
  return std::ranges::find(flag.type.choices, value, &Choice::name) - flag.type.choices.begin();
}

std::string OptionValue(const Flag& flag, const std::string& value) {
  if (flag.type.kind == FlagType::kBool) return value == "1" ? "true" : "false";
  return flag.type.choices.empty() ? value : JoinChoices(flag.type, value, &Choice::value);
}

}  // namespace rocksbench::driver
