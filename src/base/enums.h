#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// An enum that users see is written as a word: in records, tables, messages and the schema. It gets
// its words, in the order of its values, from a function beside it:
//   enum class Schedule { kTurns, kWhole };
//   inline constexpr auto WordsOf(Schedule) {
//     return std::array<std::string_view, 2>{"turns", "whole"};
//   }
namespace rocksbench {

template <class E>
concept Worded = std::is_enum_v<E> && requires(E value) { WordsOf(value); };

template <Worded E>
constexpr std::string_view WordOf(E value) {
  return WordsOf(value).at(static_cast<size_t>(value));
}

template <Worded E>
std::vector<std::string> Words() {
  const auto words = WordsOf(E());
  return {words.begin(), words.end()};
}

template <Worded E>
constexpr std::optional<E> FindWord(std::string_view text) {
  const auto words = WordsOf(E());
  const auto found = std::find(words.begin(), words.end(), text);
  if (found == words.end()) return std::nullopt;
  return static_cast<E>(found - words.begin());
}

// Throws InputError, with a suggestion, for an unknown word. `what` names its kind: "metric".
template <Worded E>
E ParseWord(std::string_view what, std::string_view text) {
  RequireKnown(what, text, Words<E>());
  return FindWord<E>(text).value_or(E());
}

}  // namespace rocksbench

template <rocksbench::Worded E>
struct fmt::formatter<E> : fmt::formatter<std::string_view> {
  auto format(E value, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(rocksbench::WordOf(value), context);
  }
};
