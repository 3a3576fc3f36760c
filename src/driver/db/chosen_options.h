#pragma once

#include "driver/db/library_options.h"
#include "driver/flags/settings.h"

namespace rocksbench::driver {

// The values that the flags choose for RocksDB's options. A flag for one family beats a flag for
// all, and that beats a default.
class ChosenOptions {
 public:
  // Reads only the flags of these scopes. Throws InputError where two that were given disagree.
  ChosenOptions(const Settings& settings, std::initializer_list<OptionScope> scopes);

  OptionMap Values(OptionScope scope) const;
  // The value that a given flag chose for an option, and that flag. The option is named as in
  // Context::options.
  std::optional<std::string> Value(std::string_view option) const;
  std::optional<std::string> GivenFlag(std::string_view option) const;

  // Each throws InputError, which names the flag that RocksDB refuses.
  void ApplyTo(rocksdb::DBOptions& options) const;
  void ApplyTo(rocksdb::ColumnFamilyOptions& options) const;
  void ApplyTo(rocksdb::BlockBasedTableOptions& options) const;

 private:
  enum Rank { kDefault, kYielding, kGiven, kYieldingForFamily, kGivenForFamily };
  struct Chosen {
    std::string value;
    std::string flag;
    Rank rank;
  };

  const Chosen* FindGiven(std::string_view option) const;
  void Choose(const Settings& settings, const Flag& flag, const std::string& option,
              std::string value, bool yields = false);
  void ChooseMemtable(const Settings& settings);
  void ChooseFilter(const Settings& settings);
  template <class Options, class Parse>
  void Apply(OptionScope scope, Options& options, Parse parse) const;

  std::map<std::string, Chosen, std::less<>> chosen_;
};

}  // namespace rocksbench::driver
