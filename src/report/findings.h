#pragma once

#include "analysis/analysis.h"
#include "base/table.h"
#include "logs/log_summary.h"
#include "report/lead.h"

namespace rocksbench {

// All that a report says, in any format.
struct Findings {
  Analysis analysis;
  std::vector<LogSummary> logs;
  std::vector<std::string> answer;
  const Conclusion* conclusion = nullptr;
  Lead lead;

  // Then the stats inside db_bench's output are background.
  bool ComparesArms() const { return analysis.plan.arms.size() > 1; }
};

// compose.cc
Document Compose(const Findings& findings, bool with_charts);

// data.cc
std::string AsJson(const Findings& findings);
std::string AsRows(const Findings& findings, std::string_view table, TableFormat format);

// summary.cc. The summary.tsv of RocksDB's benchmark_compare.sh.
std::string AsBenchmarkSummary(const Analysis& analysis, TableFormat format);

}  // namespace rocksbench
