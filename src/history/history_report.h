#pragma once

#include "history/history.h"
#include "report/report.h"

namespace rocksbench {

enum class HistoryFormat { kText, kJson, kCsv, kHtml };
inline constexpr auto WordsOf(HistoryFormat) {
  return std::array<std::string_view, 4>{"text", "json", "csv", "html"};
}

Rendered RenderHistory(const History& history, HistoryFormat format);

}  // namespace rocksbench
