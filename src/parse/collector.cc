#include "parse/collector.h"

#include <algorithm>

#include "base/json.h"
#include "parse/log_prefix.h"
#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

constexpr size_t kLongestCollectorPrefix = 256;

// Where RocksDB's own text starts, in a line that shows it.
size_t FindOwnText(std::string_view line) {
  if (const size_t start = FindLogPrefix(line, kLongestCollectorPrefix); start != kNowhere)
    return start;
  const std::string_view head = line.substr(0, kLongestCollectorPrefix);
  return std::min(head.find("RocksDB:    version "), head.find("Keys:       "));
}

size_t RunLength(std::string_view text, bool (*belongs)(char)) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

// Numbers may differ, and so may the padding that aligns them.
std::string_view WithoutPrefixLike(std::string_view prefix, const std::string_view line) {
  std::string_view rest = line;
  while (!prefix.empty()) {
    const size_t blanks = RunLength(prefix, IsBlank);
    // Blanks beyond the prefix's last are the line's own.
    if (blanks == prefix.size()) return rest.substr(std::min(blanks, RunLength(rest, IsBlank)));
    const auto belongs = blanks > 0 ? IsBlank : IsDigit;
    const size_t expected = RunLength(prefix, belongs), found = RunLength(rest, belongs);
    if (expected > 0 ? found == 0 : !rest.starts_with(prefix.front())) return line;
    prefix.remove_prefix(std::max<size_t>(expected, 1));
    rest.remove_prefix(expected > 0 ? found : 1);
  }
  return rest;
}

// As docker compose and `kubectl logs --prefix` name it. Empty for other prefixes.
std::string_view ContainerIn(std::string_view prefix) {
  const size_t end = prefix.find(prefix.starts_with("[pod/") ? "] " : " | ");
  if (end == kNowhere) return {};
  const std::string_view name = Trim(prefix.substr(0, end));
  return name.empty() || IsDigit(name.front()) ? "" : name;
}

}  // namespace

void CollectorFilter::Examine(Line& line) {
  if (line.text.starts_with(R"({"log":")")) return Unwrap(line);
  const size_t start = FindOwnText(line.text);
  // Other JSON also has text after the line, and escapes inside it.
  if (start == kNowhere || line.text.substr(0, start).contains("\":")) {
    line.text = WithoutPrefixLike(prefix_, line.text);
    return;
  }
  Learn(line.text.substr(0, start), line.number);
  line.text.remove_prefix(start);
}

void CollectorFilter::Unwrap(Line& line) {
  const Json json = Json::parse(line.text, nullptr, false);
  if (!json.is_object() || !json["log"].is_string()) return;
  found_ = true;
  unwrapped_ = json["log"].get<std::string>();
  line.ended = unwrapped_.ends_with('\n');  // Docker splits a line of over 16 KiB.
  unwrapped_.erase(unwrapped_.find_last_not_of("\r\n") + 1);
  line.text = unwrapped_;
}

void CollectorFilter::Learn(std::string_view prefix, int64_t line_number) {
  const std::string_view before = ContainerIn(prefix_), now = ContainerIn(prefix);
  if (!before.empty() && !now.empty() && before != now && !std::exchange(warned_, true)) {
    context_.line = line_number;
    context_.Warn(
        "sources-mixed",
        fmt::format("This file mixes the lines of {} and {}, and so do its figures.", before, now),
        "Save each container's log by itself.");
  }
  prefix_ = prefix;
  found_ |= !prefix.empty();
}

}  // namespace rocksbench::parse
