#include "base/units.h"

#include <strings.h>

#include <charconv>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "base/error.h"

namespace rocksbench {
namespace {

struct Unit {
  const char* suffix;
  double factor;
};

// Extended precision keeps every 64-bit integer exact.
long double ParseWithUnit(std::string_view text, std::initializer_list<Unit> units,
                          std::string_view expected) {
  long double number = 0;
  const char* end = std::to_address(text.end());
  auto [rest, error] = std::from_chars(std::to_address(text.begin()), end, number);
  if (error == std::errc() && std::isfinite(number)) {
    if (rest == end) return number;
    const std::string suffix(*rest == ' ' ? rest + 1 : rest, end);
    for (const Unit& unit : units) {
      if (strcasecmp(suffix.c_str(), unit.suffix) == 0) return number * unit.factor;
    }
  }
  throw InputError("'{}' is not {}", text, expected);
}

// Three significant digits, in the largest unit that the value fills.
std::string FormatWithUnit(double value, std::initializer_list<Unit> units) {
  const Unit* chosen = units.begin();
  for (const Unit& unit : units) {
    if (std::abs(value) >= unit.factor * 0.9995) chosen = &unit;
  }
  const double scaled = value / chosen->factor;
  const double size = std::abs(scaled);
  const bool whole = chosen == units.begin() && scaled == std::round(scaled);
  const int decimals = whole || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f}{}", scaled, decimals, chosen->suffix);
}

}  // namespace

int64_t ParseAmount(std::string_view text) {
  constexpr std::string_view kExpected = "a whole number, such as 4096, 40M or 512MiB";
  const long double amount = ParseWithUnit(text,
                                           {{"B", 1},
                                            {"K", 1e3},
                                            {"KB", 1e3},
                                            {"M", 1e6},
                                            {"MB", 1e6},
                                            {"G", 1e9},
                                            {"GB", 1e9},
                                            {"T", 1e12},
                                            {"TB", 1e12},
                                            {"KiB", 0x1p10},
                                            {"MiB", 0x1p20},
                                            {"GiB", 0x1p30},
                                            {"TiB", 0x1p40}},
                                           kExpected);
  if (std::abs(amount) > std::numeric_limits<int64_t>::max()) {
    throw InputError("'{}' is too large; the limit is 2^63 - 1", text);
  }
  // A unit such as 1.3MiB need not come out whole, but a bare fraction is a mistake.
  if (std::isdigit(static_cast<unsigned char>(text.back())) && amount != std::round(amount)) {
    throw InputError("'{}' is not {}", text, kExpected);
  }
  return std::llround(amount);
}

double ParseSeconds(std::string_view text) {
  return static_cast<double>(ParseWithUnit(text,
                                           {{"ns", 1e-9},
                                            {"µs", 1e-6},
                                            {"us", 1e-6},
                                            {"ms", 1e-3},
                                            {"s", 1},
                                            {"m", 60},
                                            {"min", 60},
                                            {"h", 3600},
                                            {"d", 86400}},
                                           "a time, such as 90, 250ms or 5m"));
}

double ParseFraction(std::string_view text) {
  return static_cast<double>(ParseWithUnit(text, {{"%", 0.01}}, "a number, such as 0.5 or 50%"));
}

double ParseShare(std::string_view text) {
  const double share = ParseFraction(text);
  if (share >= 0 && share < 1) return share;
  throw InputError("{} is out of range; give a share below 100%, such as 2%", text);
}

std::string FormatBytes(double bytes) {
  return FormatWithUnit(
      bytes, {{" B", 1}, {" KiB", 0x1p10}, {" MiB", 0x1p20}, {" GiB", 0x1p30}, {" TiB", 0x1p40}});
}

std::string FormatAmount(double amount) {
  return FormatWithUnit(amount, {{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}});
}

std::string FormatSeconds(double seconds) {
  if (seconds == 0) return "0 s";
  if (seconds >= 120)
    return FormatWithUnit(seconds, {{" min", 60}, {" h", 3600}, {" days", 86400}});
  return FormatWithUnit(seconds, {{" ns", 1e-9}, {" µs", 1e-6}, {" ms", 1e-3}, {" s", 1}});
}

}  // namespace rocksbench
