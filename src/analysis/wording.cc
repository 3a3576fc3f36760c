#include "analysis/wording.h"

#include <fmt/format.h>

#include <algorithm>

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

std::string PercentChange(double ratio) {
  return fmt::format("{:+.{}f}%", (ratio - 1) * 100, ratio >= 2 ? 0 : 1);
}

}  // namespace rocksbench
