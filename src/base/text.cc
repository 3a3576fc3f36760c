#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/crc.hpp>
#include <numeric>

#include "base/error.h"

namespace rocksbench {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (std::tolower(letter) == std::tolower(b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  if (text.empty()) return pieces;
  boost::split(pieces, text, [&](char c) { return c == separator; });
  for (std::string& piece : pieces) boost::trim(piece);
  return pieces;
}

std::string Suggest(std::string_view word, const std::vector<std::string>& known) {
  constexpr size_t kLongestWord = 100;
  constexpr size_t kFewChoices = 12;
  word = word.substr(0, kLongestWord);
  const std::string* nearest = nullptr;
  size_t least = std::max<size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : known) {
    size_t distance = EditDistance(word, candidate);
    if (word.size() >= 3 && candidate.starts_with(word)) distance = std::min<size_t>(distance, 2);
    if (distance < least) std::tie(nearest, least) = std::pair(&candidate, distance);
  }
  if (nearest != nullptr) return fmt::format(" Did you mean '{}'?", *nearest);
  if (known.empty() || known.size() > kFewChoices) return "";
  return fmt::format(" Choose from: {}.", fmt::join(known, ", "));
}

void RequireKnown(std::string_view what, std::string_view word,
                  const std::vector<std::string>& known) {
  if (std::ranges::find(known, word) == known.end()) {
    throw InputError("unknown {} '{}'.{}", what, word, Suggest(word, known));
  }
}

void RefuseDriverName(std::string_view what, std::string_view word,
                      const std::vector<std::string>& known) {
  throw InputError("unknown {0} '{1}'.{2} rocksbench-driver --help lists the {0}s.", what, word,
                   Suggest(word, known));
}

std::string ShellCommand(std::vector<std::string> words) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:%@").contains(c);
  };
  for (std::string& word : words) {
    if (!word.empty() && std::ranges::all_of(word, plain)) continue;
    word = "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return fmt::format("{}", fmt::join(words, " "));
}

uint64_t StableHash(std::string_view text) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc64;
  crc64.process_bytes(text.data(), text.size());
  return crc64.checksum();
}

std::string HashText(std::string_view text) { return fmt::format("{:016x}", StableHash(text)); }

}  // namespace rocksbench
