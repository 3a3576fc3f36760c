#pragma once

#include <fmt/format.h>

#include <memory>
#include <set>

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
  bool Given(FlagName flag) const { return given_.contains(flag.name); }

  // For code that walks the table.
  std::string Text(const Flag& flag) const { return Text(flag.name); }
  bool Given(const Flag& flag) const { return given_.contains(flag.name); }
  bool WasRead(const Flag& flag) const;

  // Copies whose reads count as this one's.
  Settings WithDefaults(const TextMap& defaults) const;
  Settings With(const TextMap& values) const;
  template <class T>
  Settings With(Handle<T> flag, const std::type_identity_t<T>& value) const {
    return With({{flag, fmt::to_string(value)}});
  }
  // A copy whose reads do not, for checks and descriptions.
  Settings Unwatched() const;

 private:
  std::string Text(std::string_view name) const;  // Empty when it has neither value nor default.

  struct Reads;
  std::map<std::string, std::string, std::less<>> values_;
  std::set<std::string, std::less<>> given_;
  std::shared_ptr<Reads> reads_;
};

}  // namespace rocksbench::driver
