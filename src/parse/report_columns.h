#pragma once

#include "records/result.h"

// What the columns of benchmark.sh's reports and of --report_file mean.
namespace rocksbench::parse {

struct ReportColumn {
  enum Role { kFigure, kSize, kClock, kRate, kTest, kDetail, kElapsed, kIntervalOps };

  // Its spellings over the releases, in lower case.
  std::array<std::string_view, 2> headings;
  Role role = kFigure;
  std::string_view name;  // In the result's counters or details, unless there is a `store`.
  double scale = 1;
  void (*store)(Result&, double) = nullptr;
  bool follows_write_column = false;  // The script finds it by position in the Sum row.
};

// Whatever its case, and whether '_', '-' or a space joins its words. Null for an unknown heading.
const ReportColumn* FindReportColumn(std::string_view heading);

}  // namespace rocksbench::parse
