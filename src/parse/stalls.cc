#include "parse/stalls.h"

#include <algorithm>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

std::string_view TakeListItem(std::string_view& text) {
  const std::string_view item = text.substr(0, text.find(','));
  text.remove_prefix(std::min(item.size() + 1, text.size()));
  return Trim(item);
}

}  // namespace

std::optional<CountMap> ReadOldStallCounts(std::string_view text) {
  // The last counter, which depends on the release.
  if (!text.contains("memtable_slowdown") && !text.contains("total count") &&
      !text.contains("leveln_slowdown_hard"))
    return {};
  CountMap causes;
  while (!text.empty()) {
    std::string_view item = TakeListItem(text);
    const Count count = TakeCount(item);
    if (!count || item.ends_with("_with_compaction")) continue;
    std::string name(Trim(item));
    std::ranges::replace(name, ' ', '_');
    causes[std::string(CurrentStallName(name))] = *count;
  }
  return causes;
}

std::optional<CountMap> ReadStallCounts(std::string_view text) {
  // A family's list ends with its totals; the database's has none.
  if (!text.contains("total-stops: ") && !text.contains("write-buffer-manager")) return {};
  CountMap causes;
  while (!Trim(text).empty()) {
    std::string_view name;
    Count count;
    if (!Match(TakeListItem(text), "{}: {}", name, count)) return {};
    if (IsStallCause(name)) causes[std::string(name)] = *count;
  }
  return causes;
}

bool ParseStallMessage(Context& context, std::string_view family, std::string_view text) {
  const bool stop = TakePrefix(text, "Stopping writes because ");
  if (!stop && !TakePrefix(text, "Stalling writes because ")) return false;
  auto stall = context.Start<Stall>();
  stall.column_family = family;
  if (Match(text, "we have {} immutable", stall.amount)) {
    stall.cause = "memtable-limit";
  } else if (Match(text, "we have {} level-0", stall.amount)) {
    stall.cause = "l0-file-count-limit";
  } else if (Match(text, "of estimated pending compaction bytes {}", stall.amount)) {
    stall.cause = "pending-compaction-bytes";
  } else {
    stall.cause = "other";
  }
  stall.cause += stop ? "-stops" : "-delays";
  if (!stop) Match(text, "{}rate {}", Skipped(), stall.rate_bytes_per_sec);
  context.Emit(std::move(stall));
  return true;
}

}  // namespace rocksbench::parse
