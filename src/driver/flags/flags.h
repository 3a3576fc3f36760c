#pragma once

#include <cstdint>
#include <limits>
#include <optional>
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
  bool supported = true;
};

struct FlagType {
  enum Kind { kBool, kInteger, kReal, kSeconds, kText, kChoice, kChoiceList, kList } kind;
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
  bool per_family = false;      // It may be given to one column family.
};

namespace trait {
inline constexpr Traits kRuntime;  // Only how fast a measured step runs.
inline constexpr Traits kFiles{.shapes_files = true};
inline constexpr Traits kFormat{.shapes_files = true, .forces_rewrite = true};
inline constexpr Traits kLoad{.needed_by_load = true};
inline constexpr Traits kWork{.shapes_work = true};
inline constexpr Traits kManaged{.managed = true};
}  // namespace trait

// What becomes of one of db_bench's flags. Its help gives the reason.
enum class Fate { kUsed, kNoEffect, kRefused };

struct Flag {
  // Where `detected` is empty, the release's number decides whether it has the flag.
  Flag(std::string_view name, FlagType type, std::string_view default_value, Traits traits,
       std::string_view option, std::string_view help, Version since = 0,
       std::optional<bool> detected = {});
  template <class T>
  Flag(Handle<T> handle, TypeOf<T> type, std::string_view default_value, Traits traits,
       std::string_view option, std::string_view help, Version since = 0,
       std::optional<bool> detected = {})
      : Flag(handle.name, std::move(type), default_value, traits, option, help, since, detected) {}

  std::string_view name;
  FlagType type;
  std::string_view default_value;  // db_bench 8.9's. Empty leaves it to the release.
  Traits traits;
  std::string_view
      option;  // What it sets, as in option_flags.table. Empty when only code reads it.
  std::string_view help;
  Version since;   // The first release that has it, for messages.
  bool supported;  // This release has it.
  Fate fate = Fate::kUsed;
  bool describes_workload = false;  // As its group does.
};

struct FlagGroup {
  std::string_view title;
  std::vector<Flag> flags;
  bool describes_workload = false;  // Its flags set no RocksDB option.
  bool from_library = false;        // Its flags differ from release to release.
};

// The flags that have handles.
std::vector<FlagGroup> CodedFlagGroups();
const std::vector<Choice>& CodecChoices();

// The one table behind parsing, --help, --describe and docs/flags.md.
const std::vector<FlagGroup>& FlagGroups();
const std::vector<const Flag*>& AllFlags();

const Flag* KnownFlag(std::string_view name);  // Null when there is none.
// Takes cf.NAME.FLAG too. Throws InputError, with the nearest spelling, when there is none.
const Flag& FindFlag(std::string_view name);

// One spelling for each value: "1M" and "1000000" both give "1000000". Throws InputError.
std::string Normalise(const Flag& flag, std::string_view text);

// The position of a normalised value among the flag's choices.
int64_t ChoiceNumber(const Flag& flag, std::string_view value);

// A normalised value as RocksDB's option strings spell it.
std::string OptionValue(const Flag& flag, const std::string& value);

}  // namespace rocksbench::driver
