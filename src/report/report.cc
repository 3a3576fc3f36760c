#include "report/report.h"

#include <fmt/core.h>

#include "analysis/compare.h"
#include "records/text.h"

namespace rocksbench {

const std::vector<std::string>& ReportFormats() {
  static const std::vector<std::string> formats = {"text", "markdown", "tsv",
                                                   "csv",  "json",     "html"};
  return formats;
}

Rendered Render(const RunData& run, std::string_view format) {
  RequireKnown("format", format, ReportFormats());
  Rendered rendered;
  for (const Comparison& comparison : Compare(run)) {
    for (const Cell& cell : comparison.cells) {
      rendered.output +=
          fmt::format("{} {} {}\n", comparison.Name(), cell.arm, cell.verdict.value_or("-"));
    }
  }
  return rendered;
}

}  // namespace rocksbench
