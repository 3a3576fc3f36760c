#include "driver/db/chosen_options.h"

#include <rocksdb/table.h>

#include <algorithm>

#include "base/error.h"
#include "driver/db/build_info.h"
#include "driver/db/library_defaults.h"
#include "driver/flags/assignments.h"

namespace rocksbench::driver {
namespace {

const std::vector<const Flag*>& OptionFlagsWithDefaults() {
  static const std::vector<const Flag*> all = [] {
    std::vector<const Flag*> flags = AllFlags();
    std::erase_if(flags, [](const Flag* flag) {
      return flag->option.empty() || flag->default_value.empty() || !flag->supported;
    });
    return flags;
  }();
  return all;
}

}  // namespace

ChosenOptions::ChosenOptions(const Settings& settings, std::initializer_list<OptionScope> scopes) {
  const auto wanted = [&](OptionScope scope) { return std::ranges::contains(scopes, scope); };
  const auto add = [&](const Flag& flag) {
    if (flag.option.empty() || !wanted(FindLibraryOption(MainOption(flag))->scope)) return;
    const std::string value = settings.Text(flag);
    if (value.empty()) return;
    for (const Assignment& assignment : AssignmentsOf(flag, value))
      Choose(settings, flag, assignment.option, assignment.value, assignment.yields);
  };
  const bool from_file = settings.Has(flag::kOptionsFile);
  if (!from_file && !TakesLibraryDefaults(settings)) {
    for (const Flag* flag : OptionFlagsWithDefaults()) add(*flag);
  }
  for (const auto& [name, value] : settings.values()) {
    if (name == value.flag->name && (value.given || !from_file)) add(*value.flag);
  }
  if (wanted(OptionScope::kFamily)) ChooseMemtable(settings);
  if (wanted(OptionScope::kTable)) ChooseFilter(settings);
}

void ChosenOptions::Choose(const Settings& settings, const Flag& flag, const std::string& option,
                           std::string value, bool yields) {
  Chosen chosen{std::move(value), std::string(flag.name), kDefault};
  if (settings.Given(flag)) {
    const std::string& given_as = settings.values().find(flag.name)->second.given_as;
    chosen.rank = yields ? kYielding : kGiven;
    if (!given_as.empty()) {
      chosen.flag = given_as;
      chosen.rank = yields ? kYieldingForFamily : kGivenForFamily;
    }
  }
  Chosen& before = chosen_.try_emplace(option, chosen).first->second;
  if (before.rank == chosen.rank && chosen.rank != kDefault && before.value != chosen.value) {
    throw InputError("{} and {} both set {}, to {} and to {}; give only one", before.flag,
                     chosen.flag, option, before.value, chosen.value);
  }
  if (chosen.rank >= before.rank) before = std::move(chosen);
}

// A memtable's size or lookahead follows its name.
void ChosenOptions::ChooseMemtable(const Settings& settings) {
  if (settings.Given(flag::kSkipListLookahead))
    chosen_.try_emplace("memtable_factory",
                        Chosen{"SkipListFactory", flag::kMemtablerep, kDefault});
  const auto found = chosen_.find("memtable_factory");
  if (found == chosen_.end() || !found->second.flag.ends_with(flag::kMemtablerep.name)) return;
  std::string& factory = found->second.value;
  if (factory.starts_with("Hash")) {
    factory += fmt::format(":{}", settings[flag::kHashBucketCount]);
  } else if (factory == "SkipListFactory" && settings[flag::kSkipListLookahead] > 0) {
    factory += fmt::format(":{}", settings[flag::kSkipListLookahead]);
  }
}

void ChosenOptions::ChooseFilter(const Settings& settings) {
  if (!settings.Has(flag::kBloomBits) || settings[flag::kBloomBits] < 0) return;
  const double bits = settings[flag::kBloomBits];
  const std::string policy = bits == 0 ? "nullptr"
                             : settings[flag::kUseRibbonFilter]
                                 ? fmt::format("ribbonfilter:{:f}", bits)
                                 : fmt::format("bloomfilter:{:f}:false", bits);
  Choose(settings, FindFlag(flag::kBloomBits.name), "filter_policy", policy);
}

OptionMap ChosenOptions::Values(OptionScope scope) const {
  OptionMap values;
  for (const auto& [name, chosen] : chosen_) {
    if (FindLibraryOption(name)->scope == scope) values[name] = chosen.value;
  }
  return values;
}

const ChosenOptions::Chosen* ChosenOptions::FindGiven(std::string_view option) const {
  if (option.starts_with(kTablePrefix)) option.remove_prefix(kTablePrefix.size());
  const auto found = chosen_.find(option);
  return found == chosen_.end() || found->second.rank == kDefault ? nullptr : &found->second;
}

std::optional<std::string> ChosenOptions::Value(std::string_view option) const {
  const Chosen* given = FindGiven(option);
  return given != nullptr ? std::optional(given->value) : std::nullopt;
}

std::optional<std::string> ChosenOptions::GivenFlag(std::string_view option) const {
  const Chosen* given = FindGiven(option);
  return given != nullptr ? std::optional(given->flag) : std::nullopt;
}

template <class Options, class Parse>
void ChosenOptions::Apply(OptionScope scope, Options& options, Parse parse) const {
  const OptionMap values = Values(scope);
  Options changed = options;
  const rocksdb::Status status = parse(values, changed);
  if (status.ok()) {
    options = std::move(changed);
    return;
  }
  for (const auto& [name, value] : values) {
    const rocksdb::Status alone = parse({{name, value}}, changed);
    if (alone.ok()) continue;
    throw InputError("{}: RocksDB {} refuses {}={} ({}). Its own default is {}.",
                     chosen_.at(name).flag, LibraryRelease(), name, value, alone.ToString(),
                     FindLibraryOption(name)->example);
  }
  throw InputError("RocksDB refuses these flags together: {}", status.ToString());
}

void ChosenOptions::ApplyTo(rocksdb::DBOptions& options) const {
  Apply(OptionScope::kDatabase, options, [&](const OptionMap& values, auto& changed) {
    return rocksdb::GetDBOptionsFromMap(StrictParsing(), options, values, &changed);
  });
}

void ChosenOptions::ApplyTo(rocksdb::ColumnFamilyOptions& options) const {
  Apply(OptionScope::kFamily, options, [&](const OptionMap& values, auto& changed) {
    return rocksdb::GetColumnFamilyOptionsFromMap(StrictParsing(), options, values, &changed);
  });
}

void ChosenOptions::ApplyTo(rocksdb::BlockBasedTableOptions& options) const {
  Apply(OptionScope::kTable, options, [&](const OptionMap& values, auto& changed) {
    return rocksdb::GetBlockBasedTableOptionsFromMap(StrictParsing(), options, values, &changed);
  });
}

}  // namespace rocksbench::driver
