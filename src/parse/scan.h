#pragma once

#include <cstring>
#include <string_view>

#include "records/parsed.h"

// Reading figures out of printf's text. Each Take function removes what it read from `text`.
namespace rocksbench::parse {

inline constexpr double kMiB = 1 << 20;
inline constexpr double kGiB = 1 << 30;
inline constexpr size_t kNowhere = std::string_view::npos;

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
inline bool IsBlank(char c) { return c == ' ' || c == '\t'; }

inline void SkipBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

inline std::string_view Trim(std::string_view text) {
  SkipBlanks(text);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

// Inlined, the comparison with a literal needs no call of memcmp.
[[gnu::always_inline]] inline bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || std::memcmp(text.data(), prefix.data(), prefix.size()) != 0) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

// Whether `text` starts as `shape` does, where 0 stands for any digit and ? for any byte.
inline bool HasShape(std::string_view text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '0' ? !IsDigit(text[i]) : shape[i] != '?' && shape[i] != text[i]) return false;
  }
  return true;
}

std::string_view TakeWord(std::string_view& text);
Real TakeReal(std::string_view& text);      // "2.97", "2,97" or "2e-05".
Count TakeCount(std::string_view& text);    // "131" or "2755K".
Count TakeBytes(std::string_view& text);    // "1.20 GB", in powers of 1024.
Real TakeByteUnit(std::string_view& text);  // "KB" is 1024.
Real TakeClock(std::string_view& text);     // "00:01:2.500" is 62.5.

Count Round(Real value, double scale = 1);    // Empty if it does not fit.
Real Scale(Real value, double scale);         // Without the noise of binary fractions.
void Accumulate(Count& total, Count amount);  // An empty side counts as 0.

// Targets for Match that convert as they read.
struct AsBytes {
  Count& value;
};
struct AsClock {
  Real& value;
};
struct FromGiB {
  Count& value;
};
struct Scaled {
  Real& value;
  double scale;
};
inline Scaled FromMicros(Real& nanos) { return {nanos, 1000}; }
struct Skipped {};

// The state of one call of Match.
class Matcher {
 public:
  Matcher(std::string_view text, std::string_view pattern) : text_(text), pattern_(pattern) {}

  bool Literal();  // Matches the pattern up to and including its next {}.
  bool Read(Real& value) { return Store(TakeReal(text_), value); }
  bool Read(Count& value) { return Store(TakeCount(text_), value); }
  bool Read(AsBytes to) { return Store(TakeBytes(text_), to.value); }
  bool Read(AsClock to) { return Store(TakeClock(text_), to.value); }
  bool Read(FromGiB to) { return Store(Round(TakeReal(text_), kGiB), to.value); }
  bool Read(Scaled to) { return Store(Scale(TakeReal(text_), to.scale), to.value); }
  bool Read(std::string_view& value);  // Up to the literal that follows, or else to the end.
  bool Read(Skipped) {
    std::string_view ignored;
    return Read(ignored);
  }

 private:
  template <class T>
  bool Store(const T& read, T& value) {
    if (!read || !Literal()) return false;
    value = read;
    return true;
  }

  std::string_view text_;
  std::string_view pattern_;
};

// Matches the start of `text` against a pattern with one {} for each target; a space stands for any
// blanks. A target is set only when the text after it matches too, so a figure that was cut short
// is never stored.
template <class... Targets>
bool Match(std::string_view text, std::string_view pattern, Targets&&... targets) {
  Matcher matcher(text, pattern);
  return matcher.Literal() && (matcher.Read(targets) && ...);
}

// Whether a line that lacks its line feed is plainly complete, as in pasted text.
bool EndsWhole(std::string_view line);

// ISO 8601 for the dates of db_bench and benchmark.sh. Any other text comes back unchanged.
std::string IsoDate(std::string_view text);

}  // namespace rocksbench::parse
