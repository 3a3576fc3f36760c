#include "parse/context.h"

#include <fmt/core.h>

#include "parse/scan.h"

namespace rocksbench::parse {

Text Context::Time() const {
  const std::string_view stamp(stamp_, stamp_size_);
  if (!HasShape(stamp, "0000?00?00?00:00:00")) return {};
  std::string time = "0000-00-00T00:00:00.000000";
  for (size_t i = 0; i < stamp.size(); ++i) {
    const bool in_fraction = i >= time.size() - 7;
    if (in_fraction && (time[i] == '.' ? stamp[i] != '.' : !IsDigit(stamp[i]))) break;
    if (time[i] == '0') time[i] = stamp[i];
  }
  return time;
}

void Context::Emit(ParsedRecord&& record) {
  session_used_ = true;
  sink_(source, std::move(record));
}

void Context::StartSession() {
  if (std::exchange(session_used_, false)) ++session;
}

void Context::Warn(std::string_view id, std::string_view finding, std::string_view remedy) {
  constexpr int64_t kMostWarnings = 1000;
  if (++warnings_ > kMostWarnings + 1) return;
  if (warnings_ > kMostWarnings) {
    id = "too-many-warnings";
    finding = "There are more warnings from here on, which are not listed.";
    remedy = "Mend the earlier ones first.";
  }
  sink_(source,
        ParseWarning{std::string(id), line, fmt::format("{}:{}: {}", source.file, line, finding),
                     std::string(remedy)});
}

void Context::WarnOfDamage(std::string_view id, std::string_view finding) {
  Warn(id, finding, "If this is an edited or partial copy, parse the original.");
}

}  // namespace rocksbench::parse
