#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "driver/db/library_options.h"
#include "driver/flags/assignments.h"
#include "driver/flags/flag_files.h"

namespace rocksbench::driver {
namespace {

// The data file orders the groups that it names. In each, the flags that code reads come first.
std::vector<FlagGroup> DeclaredGroups() {
  std::vector<FlagGroup> groups = CodedFlagGroups();
  for (FlagGroup& group : OptionFlagGroups()) {
    const auto coded = std::ranges::find(groups, group.title, &FlagGroup::title);
    if (coded != groups.end()) {
      group.flags.insert(group.flags.begin(), coded->flags.begin(), coded->flags.end());
      groups.erase(coded);
    }
    groups.push_back(std::move(group));
  }
  std::ranges::move(LeftOutFlagGroups(), std::back_inserter(groups));
  return groups;
}

// For an option about which nothing else is known.
Traits CautiousTraits(OptionScope scope) {
  if (scope == OptionScope::kCall) return trait::kRuntime;
  return scope == OptionScope::kDatabase ? trait::kFiles : trait::kFormat;
}

// A flag for each option that has none of its name.
FlagGroup LibraryGroup(const std::vector<FlagGroup>& declared) {
  std::unordered_set<std::string_view> names;
  std::unordered_map<std::string_view, Traits> traits;
  for (const FlagGroup& group : declared) {
    for (const Flag& flag : group.flags) {
      if (!names.insert(flag.name).second) throw RunError("two flags are named {}", flag.name);
      if (!flag.option.empty()) traits.try_emplace(MainOption(flag), flag.traits);
    }
  }
  FlagGroup group{.title = "RocksDB's other options", .from_library = true};
  for (const auto& [name, option] : LibraryOptions()) {
    if (names.contains(name)) continue;
    const auto known = traits.try_emplace(name, CautiousTraits(option.scope)).first;
    group.flags.emplace_back(name, TypeOfValue(option.example), "", known->second, name,
                             "RocksDB's option of this name.");
  }
  return group;
}

void FitToRelease(Flag& flag) {
  if (flag.option.empty()) return;
  const LibraryOption* option = FindLibraryOption(MainOption(flag));
  flag.supported = option != nullptr;
  flag.traits.per_family = option == nullptr || option->scope == OptionScope::kFamily ||
                           option->scope == OptionScope::kTable;
}

}  // namespace

const std::vector<FlagGroup>& FlagGroups() {
  static const std::vector<FlagGroup> all = [] {
    std::vector<FlagGroup> groups = DeclaredGroups();
    groups.push_back(LibraryGroup(groups));
    for (FlagGroup& group : groups) {
      for (Flag& flag : group.flags) {
        flag.describes_workload = group.describes_workload;
        FitToRelease(flag);
      }
    }
    return groups;
  }();
  return all;
}

}  // namespace rocksbench::driver
