#pragma once

#include <memory>
#include <set>

#include "base/fields.h"
#include "driver/flags/flags.h"

namespace rocksbench::driver {

// Checked flag values, by name. It notes which flags are read, so that one which has no effect can
// be reported. Any thread may read it, but a timed loop should not: each read takes a lock.
class Settings {
 public:
  // Throws InputError for an unknown flag, a bad value or something that this release lacks.
  explicit Settings(const TextMap& given = {});

  bool Given(std::string_view name) const { return given_.contains(name); }
  std::string Text(std::string_view name) const;  // Empty when it has neither value nor default.
  bool Bool(std::string_view name) const { return Text(name) == "1"; }
  int64_t Int(std::string_view name) const { return std::stoll(Text(name)); }
  double Number(std::string_view name) const { return std::stod(Text(name)); }

  // Copies whose reads count as this one's.
  Settings WithDefaults(const TextMap& defaults) const;
  Settings With(const TextMap& values) const;
  // A copy whose reads do not, for checks and descriptions.
  Settings Unwatched() const;

  bool WasRead(std::string_view name) const;

 private:
  struct Reads;
  std::map<std::string, std::string, std::less<>> values_;
  std::set<std::string, std::less<>> given_;
  std::shared_ptr<Reads> reads_;
};

}  // namespace rocksbench::driver
