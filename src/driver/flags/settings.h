#pragma once

#include <fmt/format.h>

#include <memory>

#include "base/fields.h"
#include "driver/flags/flags.h"

namespace rocksbench::driver {

// Checked flag values. It notes which flags are read, so that one which has no effect can
// be reported. Any thread may read it, but a timed loop should not: each read takes a lock.
class Settings {
 public:
  // Throws InputError for an unknown flag, a bad value or something that this release lacks.
  explicit Settings(const TextMap& given = {});

  // A flag without a default has no number to read unless Has() says so.
  std::string operator[](Handle<std::string> flag) const { return Text(flag.name); }
  bool operator[](Handle<bool> flag) const { return Text(flag.name) == "1"; }
  int64_t operator[](Handle<int64_t> flag) const { return std::stoll(Text(flag.name)); }
  double operator[](Handle<double> flag) const { return std::stod(Text(flag.name)); }
  bool Has(FlagName flag) const { return !Text(flag.name).empty(); }
  bool Given(FlagName flag) const { return IsGiven(flag.name); }

  // For code that walks the table.
  std::string Text(const Flag& flag) const { return Text(flag.name); }
  bool Given(const Flag& flag) const { return IsGiven(flag.name); }

  // Those that were given or put in since. Looking at them counts as no read.
  struct Value {
    const Flag* flag = nullptr;
    std::string text;
    bool given = false;
    std::string given_as;  // cf.NAME.FLAG, where ForFamily took it from that.
  };
  const std::map<std::string, Value, std::less<>>& values() const { return values_; }
  // Equal for two settings only if they agree in the flags that `matters` accepts.
  template <class Matters>
  std::string Key(Matters matters) const {
    std::string key;
    for (const auto& [name, value] : values_) {
      if (matters(*value.flag)) key += fmt::format("\n{}={}", name, value.text);
    }
    return key;
  }
  std::vector<std::string> NamedFamilies() const;  // By flags of the form cf.NAME.FLAG.
  std::vector<std::string> Unread() const;         // Given, but not read by anything yet.

  // Copies whose reads count as this one's.
  Settings WithDefaults(const TextMap& defaults) const;
  Settings With(const TextMap& values) const;
  template <class T>
  Settings With(Handle<T> flag, const std::type_identity_t<T>& value) const {
    return With({{flag, fmt::format("{}", value)}});
  }
  Settings ForFamily(std::string_view family) const;
  // A copy whose reads do not, for checks and descriptions.
  Settings Unwatched() const;

 private:
  std::string Text(std::string_view name) const;  // Empty when it has neither value nor default.

  bool IsGiven(std::string_view name) const;
  Value& Set(const std::string& name, std::string_view text);
  void NoteRead(std::string_view name) const;

  struct Reads;
  std::map<std::string, Value, std::less<>> values_;
  std::shared_ptr<Reads> reads_;
};

}  // namespace rocksbench::driver
