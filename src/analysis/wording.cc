#include "analysis/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace rocksbench {

std::string ListOf(const std::vector<std::string>& items, size_t most) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  const bool whole = items.size() - 1 <= most;  // "1 more" would save nothing.
  const size_t named = whole ? items.size() - 1 : most;
  return fmt::format("{} and {}", fmt::join(items.begin(), items.begin() + named, ", "),
                     whole ? items.back() : fmt::format("{} more", items.size() - named));
}

std::string CountOf(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string SettingText(std::string_view name, const std::string& value) {
  const auto mentions = [&](std::string_view word) { return name.contains(word); };
  int64_t amount = 0;
  const char* const end = value.data() + value.size();
  if (!(mentions("size") || mentions("bytes") || mentions("capacity")) ||
      std::from_chars(value.data(), end, amount).ptr != end)
    return value;
  std::string text = value;
  for (const char* unit : {"KiB", "MiB", "GiB", "TiB"}) {
    if (amount <= 0 || amount % 1024 != 0) break;
    text = fmt::format("{} {}", amount /= 1024, unit);
  }
  return text;
}

std::string PercentChange(double ratio) {
  // As percentages, all great losses would look alike.
  if (ratio > 0 && ratio < 0.01) return fmt::format("1/{:.0f}", 1 / ratio);
  return fmt::format("{:+.{}f}%", (ratio - 1) * 100, ratio >= 2 ? 0 : 1);
}

}  // namespace rocksbench
