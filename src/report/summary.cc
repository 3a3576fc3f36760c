#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/result_readers.h"
#include "records/parsed.h"
#include "report/findings.h"

namespace rocksbench {
namespace {

constexpr double kSummaryMb = 0x1p20, kSummaryGb = 0x1p30;

struct SummaryColumn {
  std::string_view heading;
  Real (*figure)(const Result&);
  double unit = 1;
  std::string_view suffix;
  bool is_peak = false;  // Over the trials; the others are means.
};

constexpr SummaryColumn kSummaryFigures[] = {
    {"ops_sec", Own<&Result::ops_per_sec>},
    {"mb_sec", Quotient<Own<&Result::bytes>, Own<&Result::seconds>>, kSummaryMb},
    {"lsm_sz", kLsm<&LsmStats::size_bytes>, kSummaryGb, "GB"},
    {"blob_sz", kLsm<&LsmStats::blob_size_bytes>, kSummaryGb, "GB"},
    {"c_wgb", SumOfLevels<&LevelStats::write_bytes>, kSummaryGb},
    {"w_amp", kLsm<&LsmStats::w_amp>},
    {"c_mbps", Quotient<SumOfLevels<&LevelStats::write_bytes>, kLsm<&LsmStats::seconds>>,
     kSummaryMb},
    {"c_wsecs", SumOfLevels<&LevelStats::seconds>},
    {"c_csecs", SumOfLevels<&LevelStats::cpu_seconds>},
    {"b_rgb", kLsm<&LsmStats::blob_read_bytes>, kSummaryGb},
    {"b_wgb", kLsm<&LsmStats::blob_write_bytes>, kSummaryGb},
    {"usec_op", Own<&Result::thread_ns_per_op>, 1e3},
    {"p50", CallLatency<&Latency::p50>, 1e3},
    {"p99", CallLatency<&Latency::p99>, 1e3},
    {"p99.9", CallLatency<&Latency::p999>, 1e3},
    {"p99.99", CallLatency<&Latency::p9999>, 1e3},
    {"pmax", CallLatency<&Latency::max>, 1e3, "", true},
    {"uptime", kLsm<&LsmStats::seconds>},
    {"stall%", Quotient<kLsm<&LsmStats::stall_seconds>, kLsm<&LsmStats::seconds>>, 0.01},
    {"Nstall", kLsm<&LsmStats::stalls>},
    {"u_cpu", kProcess<&ProcessStats::user_seconds>, 1e3},
    {"s_cpu", kProcess<&ProcessStats::system_seconds>, 1e3},
    {"rss", kProcess<&ProcessStats::peak_rss_bytes>, kSummaryGb, "", true},
};

// Four digits or more, so that a small run is not all zeros, and no exponent, which bc cannot read.
std::string SummaryNumber(double value) {
  if (value == std::round(value)) return fmt::format("{:.0f}", value);
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  return fmt::format("{:.{}f}", value, std::clamp(4 - whole_digits, 0, 9));
}

std::optional<std::string> SummaryFigure(const SummaryColumn& column, const Cell& cell) {
  double sum = 0, peak = 0, count = 0;
  for (const Measurement* measurement : cell.measurements) {
    if (!measurement->result || !measurement->result->valid) continue;
    const Real value = column.figure(*measurement->result);
    if (!value) continue;
    sum += *value;
    peak = std::max(peak, *value);
    ++count;
  }
  if (count == 0) return {};
  return SummaryNumber((column.is_peak ? peak : sum / count) / column.unit).append(column.suffix);
}

// As benchmark.sh names it: "readrandom.t24", "overwritesome.t24.s0".
std::string SummaryTestName(const Comparison& comparison, const Cell& own) {
  // An arm that failed goes by the name of one that ran.
  const auto ran = std::ranges::find_if(comparison.cells, &Cell::detail);
  const CellDetail* detail = own.detail != nullptr           ? own.detail
                             : ran != comparison.cells.end() ? ran->detail
                                                             : nullptr;
  if (detail == nullptr || detail->flags.empty()) return own.step;
  const auto flag = [&](const std::string& name, const std::string& fallback) {
    return detail->flags.contains(name) ? detail->flags.at(name) : fallback;
  };
  const auto is_on = [&](const char* name) {
    return flag(name, "0") == "1" || flag(name, "0") == "true";
  };
  if (own.step == "fillseq") {
    return fmt::format("fillseq.wal_{}.v{}", is_on("disable_wal") ? "disabled" : "enabled",
                       flag("value_size", "100"));
  }
  std::string name = own.step + ".t" + flag("threads", "1");
  if (own.step.starts_with("overwrite") || own.step == "updaterandom" || own.step == "mergerandom")
    name += is_on("sync") ? ".s1" : ".s0";
  return name;
}

void WriteSummaryRow(const Manifest& plan, const Comparison& comparison, const Cell& cell,
                     TableWriter& writer) {
  constexpr size_t kHashDigits = 10;
  const bool failed = !SummaryFigure(kSummaryFigures[0], cell);
  for (const SummaryColumn& column : kSummaryFigures) {
    const char* absent = !failed ? "NA" : &column == kSummaryFigures ? "failed" : "";
    writer.Cell(SummaryFigure(column, cell).value_or(absent));
  }
  const Context context = cell.detail != nullptr ? cell.detail->context : Context{"NA"};
  const std::string condition = cell.condition.empty() ? "" : ' ' + cell.condition;
  writer.Row(SummaryTestName(comparison, cell), plan.started.empty() ? "NA" : plan.started,
             context.release, std::string(kOwnJobPrefix) + cell.arm + condition,
             context.build.git_sha.value_or("NA").substr(0, kHashDigits));
}

}  // namespace

std::string AsBenchmarkSummary(const Analysis& analysis, TableFormat format) {
  std::string out;
  TableWriter writer(format, out);
  const auto write_header = [&] {
    for (const SummaryColumn& column : kSummaryFigures) writer.Cell(column.heading);
    writer.Row("test", "date", "version", "job_id", "githash");
  };
  if (analysis.comparisons.empty()) write_header();
  for (const Comparison& comparison : analysis.comparisons) {
    if (!out.empty()) writer.EndRow();
    write_header();
    for (const Cell& cell : comparison.cells) {
      if (!cell.measurements.empty()) WriteSummaryRow(analysis.plan, comparison, cell, writer);
    }
  }
  return out;
}

}  // namespace rocksbench
