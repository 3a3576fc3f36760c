#include "driver/flags/command_line.h"

#include <gflags/gflags.h>

#include <algorithm>
#include <deque>

#include "base/text.h"
#include "driver/db/release.h"
#include "driver/loop/clock.h"

namespace rocksbench::driver {
namespace {

void RegisterWithGflags() {
  static std::deque<std::string> texts;
  static std::deque<bool> switches;
  for (const Flag* flag : AllFlags()) {
    const char* name = texts.emplace_back(flag->name).c_str();
    if (flag->type.kind == FlagType::kBool) {
      gflags::FlagRegisterer(name, "", __FILE__, &switches.emplace_back(),
                             &switches.emplace_back());
    } else {
      gflags::FlagRegisterer(name, "", __FILE__, &texts.emplace_back(), &texts.emplace_back());
    }
  }
}

// gflags would pass over stray words, accept the flags that RocksDB's library registers, and exit
// with 1 and no suggestion. So each argument is vetted first; what --undefok excuses is dropped.
std::vector<std::string> Vetted(const std::vector<std::string>& arguments) {
  std::vector<std::string> excused;
  for (std::string_view argument : arguments) {
    if (argument.starts_with("--")) argument.remove_prefix(1);
    if (argument.starts_with("-undefok="))
      excused = Split(argument.substr(argument.find('=') + 1), ',');
  }
  std::vector<std::string> kept;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    if (!argument->starts_with('-')) {
      throw InputError("stray word '{}'. Write flags as --name=value, switches too: --sync=0.",
                       *argument);
    }
    const size_t equals = argument->find('=');
    const bool has_value = equals != std::string::npos;
    std::string name = argument->substr(0, equals).substr(argument->starts_with("--") ? 2 : 1);
    std::ranges::replace(name, '-', '_');
    const Flag* known = KnownFlag(name);
    if (name == "undefok" && has_value) continue;
    if (std::ranges::count(excused, name) > 0 && (known == nullptr || !ReleaseHas(known->since)))
      continue;
    const Flag* negated = known == nullptr && name.starts_with("no") && !has_value
                              ? KnownFlag(name.substr(2))
                              : nullptr;
    const Flag& flag =
        negated != nullptr && negated->type.kind == FlagType::kBool ? *negated : FindFlag(name);
    kept.push_back(*argument);
    if (has_value) {
      Normalise(flag, argument->substr(equals + 1));
    } else if (flag.type.kind != FlagType::kBool) {
      if (++argument == arguments.end() || argument->starts_with("--")) {
        throw InputError("--{0} needs a value: --{0}=VALUE", name);
      }
      kept.push_back(*argument);
    }
  }
  return kept;
}

}  // namespace

Settings ParseCommandLine(std::vector<std::string> arguments) {
  arguments = Vetted(arguments);
  arguments.insert(arguments.begin(), "rocksbench-driver");
  std::vector<char*> pointers;
  pointers.reserve(arguments.size());
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  char** first = pointers.data();
  RegisterWithGflags();
  gflags::ParseCommandLineNonHelpFlags(&count, &first, false);

  TextMap given;
  for (const Flag* flag : AllFlags()) {
    const auto parsed = gflags::GetCommandLineFlagInfoOrDie(std::string(flag->name).c_str());
    if (!parsed.is_default) given[parsed.name] = parsed.current_value;
  }
  Settings settings(given);
  if (settings[flag::kSeed] != 0) return settings;
  return settings.With(flag::kSeed, ReadSystemClock(CLOCK_REALTIME) / 1000);
}

}  // namespace rocksbench::driver
