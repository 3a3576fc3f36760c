#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/flags/handles.h"

namespace rocksbench::driver {

// A RocksDB release as major * 100 + minor.
using Version = int;

struct Choice {
  std::string_view name;
  std::string_view value;  // As RocksDB's option strings spell it; empty when it is no option.
  Version since = 0;
};

struct FlagType {
  enum Kind { kBool, kInteger, kReal, kSeconds, kText, kChoice, kChoiceList } kind;
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  std::vector<Choice> choices;
  bool numbered = false;  // A choice may also be given by its position.
};

// A type that only a Handle<T> can be given.
template <class T>
struct TypeOf : FlagType {};

// What a flag's value bears on.
struct Traits {
  bool shapes_files = false;    // The files that a load leaves.
  bool needed_by_load = false;  // Not the files, but whether a load runs, or how fast.
  bool forces_rewrite = false;  // Existing files follow it only once they are rewritten.
  bool shapes_work = false;     // Which operations run, and so what a step that writes leaves.
  bool managed = false;         // Paths and output, which the front end sets itself.
};

namespace trait {
inline constexpr Traits kRuntime;  // Only how fast a measured step runs.
inline constexpr Traits kFiles{.shapes_files = true};
inline constexpr Traits kFormat{.shapes_files = true, .forces_rewrite = true};
inline constexpr Traits kLoad{.needed_by_load = true};
inline constexpr Traits kWork{.shapes_work = true};
inline constexpr Traits kManaged{.managed = true};
}  // namespace trait

struct Flag {
  Flag(std::string_view name, FlagType type, std::string_view default_value, Traits traits,
       std::string_view option, std::string_view help, Version since = 0)
      : name(name),
        type(std::move(type)),
        default_value(default_value),
        traits(traits),
        option(option),
        help(help),
        since(since) {}
  template <class T>
  Flag(Handle<T> handle, TypeOf<T> type, std::string_view default_value, Traits traits,
       std::string_view option, std::string_view help, Version since = 0)
      : Flag(handle.name, std::move(type), default_value, traits, option, help, since) {}

  std::string_view name;
  FlagType type;
  std::string_view default_value;  // db_bench 8.9's. Empty leaves it to the release.
  Traits traits;
  // The option that it sets, named as in Context::options but with "db." before a database option.
  // Empty when code reads the flag instead.
  std::string_view option;
  std::string_view help;
  Version since;
};

struct FlagGroup {
  std::string_view title;
  std::vector<Flag> flags;
  bool describes_workload = false;  // Its flags set no RocksDB option.
};

// The one table behind parsing, --help, --describe and docs/flags.md.
const std::vector<FlagGroup>& FlagGroups();
const std::vector<const Flag*>& AllFlags();

const Flag* KnownFlag(std::string_view name);  // Null when there is none.
// Throws InputError, with the nearest spelling, when there is none.
const Flag& FindFlag(std::string_view name);

// One spelling for each value: "1M" and "1000000" both give "1000000". Throws InputError.
std::string Normalise(const Flag& flag, std::string_view text);

// A normalised value as RocksDB's option strings spell it.
std::string OptionValue(const Flag& flag, const std::string& value);

}  // namespace rocksbench::driver
