#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "records/parsed.h"
#include "report/findings.h"

namespace rocksbench {
namespace {

constexpr double kSummaryMb = 0x1p20, kSummaryGb = 0x1p30;

Real Quotient(Real dividend, Real divisor) {
  return dividend && divisor > 0 ? *dividend / *divisor : Real();
}

template <auto Member>
Real OfLsm(const Result& result) {
  return result.lsm ? Real(*result.lsm.*Member) : Real();
}

template <auto Member>
Real OfLevels(const Result& result) {
  if (!result.lsm) return {};
  double sum = 0;
  for (const LevelStats& level : result.lsm->levels) sum += (level.*Member).value_or(0);
  return sum;
}

template <auto Member>
Real OfLatency(const Result& result) {
  return result.latency_ns.*Member;
}

template <auto Member>
Real OfProcess(const Result& result) {
  return result.process ? Real(*result.process.*Member) : Real();
}

struct SummaryColumn {
  std::string_view heading;
  Real (*figure)(const Result&);
  double unit = 1;
  std::string_view suffix;
  bool is_peak = false;  // Over the trials; the others are means.
};

constexpr SummaryColumn kSummaryFigures[] = {
    {"ops_sec", [](const Result& result) { return result.ops_per_sec; }},
    {"mb_sec", [](const Result& result) { return Quotient(result.bytes, result.seconds); },
     kSummaryMb},
    {"lsm_sz", OfLsm<&LsmStats::size_bytes>, kSummaryGb, "GB"},
    {"blob_sz", OfLsm<&LsmStats::blob_size_bytes>, kSummaryGb, "GB"},
    {"c_wgb", OfLevels<&LevelStats::write_bytes>, kSummaryGb},
    {"w_amp", OfLsm<&LsmStats::w_amp>},
    {"c_mbps",
     [](const Result& result) {
       return Quotient(OfLevels<&LevelStats::write_bytes>(result),
                       OfLsm<&LsmStats::seconds>(result));
     },
     kSummaryMb},
    {"c_wsecs", OfLevels<&LevelStats::seconds>},
    {"c_csecs", OfLevels<&LevelStats::cpu_seconds>},
    {"b_rgb", OfLsm<&LsmStats::blob_read_bytes>, kSummaryGb},
    {"b_wgb", OfLsm<&LsmStats::blob_write_bytes>, kSummaryGb},
    {"usec_op", [](const Result& result) { return result.thread_ns_per_op; }, 1e3},
    {"p50", OfLatency<&Latency::p50>, 1e3},
    {"p99", OfLatency<&Latency::p99>, 1e3},
    {"p99.9", OfLatency<&Latency::p999>, 1e3},
    {"p99.99", OfLatency<&Latency::p9999>, 1e3},
    {"pmax", OfLatency<&Latency::max>, 1e3, "", true},
    {"uptime", OfLsm<&LsmStats::seconds>},
    {"stall%",
     [](const Result& result) {
       return Quotient(OfLsm<&LsmStats::stall_seconds>(result), OfLsm<&LsmStats::seconds>(result));
     },
     0.01},
    {"Nstall", OfLsm<&LsmStats::stalls>},
    {"u_cpu", OfProcess<&ProcessStats::user_seconds>, 1e3},
    {"s_cpu", OfProcess<&ProcessStats::system_seconds>, 1e3},
    {"rss", OfProcess<&ProcessStats::peak_rss_bytes>, kSummaryGb, "", true},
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
