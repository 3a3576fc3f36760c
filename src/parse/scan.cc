#include "parse/scan.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

namespace rocksbench::parse {
namespace {

template <class T>
std::optional<T> TakeNumber(std::string_view& text) {
  T value;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) return {};
  text.remove_prefix(end - text.data());
  return value;
}

size_t EndOfDigits(std::string_view text, size_t from) {
  while (from < text.size() && IsDigit(text[from])) ++from;
  return from;
}

}  // namespace

std::string_view TakeWord(std::string_view& text) {
  SkipBlanks(text);
  size_t size = 0;
  while (size < text.size() && !IsBlank(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

Real TakeReal(std::string_view& text) {
  SkipBlanks(text);
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const size_t mark = EndOfDigits(text, sign);
  if (mark == sign) return {};
  if (!HasShape(text.substr(mark), ",0")) return TakeNumber<double>(text);

  constexpr size_t kLongestNumber = 64;
  std::string with_point(text.substr(0, std::max(kLongestNumber, mark + 2)));
  with_point[mark] = '.';
  std::string_view rest = with_point;
  const Real value = TakeNumber<double>(rest);
  text.remove_prefix(with_point.size() - rest.size());
  return value;
}

Count TakeCount(std::string_view& text) {
  SkipBlanks(text);
  const Count count = TakeNumber<int64_t>(text);
  if (!count) return {};
  if (TakePrefix(text, "K")) return Round(*count, 1e3);
  if (TakePrefix(text, "M")) return Round(*count, 1e6);
  if (TakePrefix(text, "G")) return Round(*count, 1e9);
  return count;
}

Real TakeByteUnit(std::string_view& text) {
  SkipBlanks(text);
  if (!HasShape(text, "?B")) return {};
  const size_t power = std::string_view("KMGT").find(text[0]);
  if (power == kNowhere) return {};
  text.remove_prefix(2);
  return int64_t{1024} << (10 * power);
}

Count TakeBytes(std::string_view& text) {
  const Real number = TakeReal(text);
  const Real unit = TakeByteUnit(text);
  return unit ? Round(number, *unit) : Count();
}

Real TakeClock(std::string_view& text) {
  const Count hours = TakeCount(text);
  if (!hours || !TakePrefix(text, ":")) return {};
  const Count minutes = TakeCount(text);
  if (!minutes || !TakePrefix(text, ":")) return {};
  const Real seconds = TakeReal(text);
  return seconds ? Scale(*hours * 3600.0 + *minutes * 60.0 + *seconds, 1) : Real();
}

Count Round(Real value, double scale) {
  if (!value || !(std::abs(*value * scale) < 9e18)) return {};
  return std::llround(*value * scale);
}

Real Scale(Real value, double scale) {
  if (!value || !std::isfinite(*value * scale)) return {};
  const double scaled = *value * scale;
  return std::abs(scaled) < 1e9 ? std::round(scaled * 1e6) / 1e6 : std::round(scaled);
}

void Accumulate(Count& total, Count amount) {
  if (!amount) return;
  int64_t sum = 0;
  total = __builtin_add_overflow(total.value_or(0), *amount, &sum) ? Count() : sum;
}

bool Matcher::Literal() {
  for (; !pattern_.empty() && !TakePrefix(pattern_, "{}"); pattern_.remove_prefix(1)) {
    if (pattern_.front() == ' ') {
      SkipBlanks(text_);
    } else if (text_.starts_with(pattern_.front())) {
      text_.remove_prefix(1);
    } else {
      return false;
    }
  }
  return true;
}

bool Matcher::Read(std::string_view& value) {
  const std::string_view literal = pattern_.substr(0, pattern_.find("{}"));
  const size_t size = literal.empty() ? text_.size() : text_.find(literal);
  if (size == kNowhere) return false;
  value = text_.substr(0, size);
  text_.remove_prefix(size);
  return Literal();
}

bool EndsWhole(std::string_view line) {
  line = Trim(line);
  return line.empty() || line.ends_with(" found)") || line.ends_with(" percent") ||
         line.ends_with(") seconds") || line.ends_with("] **") ||
         line.ends_with("Shutdown complete") ||
         (line.ends_with('}') && line.contains("EVENT_LOG_v1")) ||
         (line.ends_with("/sec") && line.contains(" runs]")) ||
         (line.ends_with(" ms/op") && line.contains(" runs]")) ||
         (line.ends_with(" MB/s") && line.contains("micros/op"));
}

std::string IsoDate(std::string_view text) {
  std::string date(text);
  for (const char* format : {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%a %b %d %T %Y"}) {
    std::tm time{};
    const char* const end = strptime(date.c_str(), format, &time);
    char iso[32];
    if (end != nullptr && *end == '\0')
      return {iso, std::strftime(iso, sizeof iso, "%FT%T", &time)};
  }
  return date;
}

}  // namespace rocksbench::parse
