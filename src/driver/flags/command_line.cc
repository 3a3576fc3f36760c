#include "driver/flags/command_line.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "driver/loop/clock.h"
#include "records/family_flag.h"

namespace rocksbench::driver {
namespace {

// What the last --undefok names.
std::vector<std::string> ExcusedFlags(const std::vector<std::string>& arguments) {
  std::vector<std::string> excused;
  for (std::string_view argument : arguments) {
    if (argument.starts_with("--")) argument.remove_prefix(1);
    if (argument.starts_with("-undefok="))
      excused = Split(argument.substr(argument.find('=') + 1), ',');
  }
  return excused;
}

bool IsSwitch(const Flag* flag) { return flag != nullptr && flag->type.kind == FlagType::kBool; }

}  // namespace

// The forms are those of gflags, which itself would pass over stray words, take only names that
// were registered before, and exit with 1 and no suggestion.
TextMap GivenFlags(const std::vector<std::string>& arguments) {
  const std::vector<std::string> excused = ExcusedFlags(arguments);
  TextMap given;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    if (!argument->starts_with('-')) {
      throw InputError("stray word '{}'. Write flags as --name=value, switches too: --sync=0.",
                       *argument);
    }
    const size_t equals = argument->find('=');
    const bool has_value = equals != std::string::npos;
    std::string name = argument->substr(0, equals).substr(argument->starts_with("--") ? 2 : 1);
    if (!name.starts_with(kFamilyFlagPrefix)) std::ranges::replace(name, '-', '_');
    const Flag* known = KnownFlag(name);
    if (name == "undefok" && has_value) continue;
    if (std::ranges::contains(excused, name) && (known == nullptr || !known->supported)) continue;
    if (has_value) {
      Normalise(FindFlag(name), given[name] = argument->substr(equals + 1));
    } else if (known == nullptr && name.starts_with("no") && IsSwitch(KnownFlag(name.substr(2)))) {
      given[name.substr(2)] = "0";
    } else if (IsSwitch(&FindFlag(name))) {
      given[name] = "1";
    } else {
      ++argument;
      if (argument == arguments.end() || argument->starts_with("--"))
        throw InputError("--{0} needs a value: --{0}=VALUE", name);
      given[name] = *argument;
    }
  }
  return given;
}

Settings ParseCommandLine(const std::vector<std::string>& arguments) {
  TextMap given = GivenFlags(arguments);
  if (Settings(given)[flag::kReadonly]) given[flag::kUseExistingDb] = "1";
  Settings settings(given);
  if (settings[flag::kSeed] != 0) return settings;
  return settings.With(flag::kSeed, ReadSystemClock(CLOCK_REALTIME) / 1000);
}

}  // namespace rocksbench::driver
