#include "parse/report_columns.h"

#include <algorithm>
#include <cctype>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

template <Real Latency::* Member>
void StoreLatency(Result& result, double value) {
  result.latency_ns.*Member = value;
}

template <auto Member>
void StoreLsm(Result& result, double value) {
  auto& member = (result.lsm ? *result.lsm : result.lsm.emplace()).*Member;
  if constexpr (std::is_same_v<decltype(member), Count&>) {
    member = Round(value);
  } else {
    member = value;
  }
}

int FoldHeading(unsigned char c) { return c == ' ' || c == '-' ? '_' : std::tolower(c); }

using enum ReportColumn::Role;
constexpr ReportColumn kReportColumns[] = {
    {{"ops_sec", "ops/sec"},
     kRate,
     "",
     1,
     [](Result& result, double rate) { result.ops_per_sec = rate; }},
    {{"mb_sec", "mb/sec"}, kFigure, "bytes_per_sec", kMiB},
    {{"lsm_sz"}, kSize, "", kGiB, StoreLsm<&LsmStats::size_bytes>},
    {{"blob_sz"}, kSize, "", kGiB, StoreLsm<&LsmStats::blob_size_bytes>},
    {{"c_wgb"}, kFigure, "write_bytes", kGiB},
    {{"w_amp", "write_amplification"}, kFigure, "", 1, StoreLsm<&LsmStats::w_amp>},
    {{"c_mbps"}, kFigure, "write_bytes_per_sec", kMiB},
    {{"c_wsecs"}, kFigure, "compaction_seconds", 1, nullptr, true},
    {{"c_csecs"}, kFigure, "compaction_cpu_seconds", 1, nullptr, true},
    {{"b_rgb"}, kFigure, "", kGiB, StoreLsm<&LsmStats::blob_read_bytes>, true},
    {{"b_wgb"}, kFigure, "", kGiB, StoreLsm<&LsmStats::blob_write_bytes>, true},
    {{"usec_op", "usec/op"},
     kFigure,
     "",
     1e3,
     [](Result& result, double ns) { result.thread_ns_per_op = ns; }},
    {{"p50", "percentile_50"}, kFigure, "", 1e3, StoreLatency<&Latency::p50>},
    {{"p75", "percentile_75"}, kFigure, "", 1e3, StoreLatency<&Latency::p75>},
    {{"p99", "percentile_99"}, kFigure, "", 1e3, StoreLatency<&Latency::p99>},
    {{"p99.9", "percentile_99.9"}, kFigure, "", 1e3, StoreLatency<&Latency::p999>},
    {{"p99.99", "percentile_99.99"}, kFigure, "", 1e3, StoreLatency<&Latency::p9999>},
    {{"pmax"}, kFigure, "", 1e3, StoreLatency<&Latency::max>},
    {{"uptime"}, kFigure, "", 1, StoreLsm<&LsmStats::seconds>},
    {{"stall_time"}, kClock, "", 1, StoreLsm<&LsmStats::stall_seconds>},
    {{"stall%", "stall_percent"}, kFigure, "stall_fraction", 0.01},
    {{"nstall"}, kFigure, "", 1, StoreLsm<&LsmStats::stalls>},
    {{"u_cpu"}, kFigure, "user_seconds", 1e3},
    {{"s_cpu"}, kFigure, "system_seconds", 1e3},
    {{"rss"}, kFigure, "peak_rss_bytes", kGiB},
    {{"test", "test_name"}, kTest},
    {{"date", "test_date"}, kDetail, "date"},
    {{"version", "rocksdb_version"}, kDetail, "version"},
    {{"job_id"}, kDetail, "job_id"},
    {{"githash"}, kDetail, "githash"},
    {{"secs_elapsed"}, kElapsed},
    {{"interval_qps"}, kIntervalOps},
};

}  // namespace

const ReportColumn* FindReportColumn(std::string_view heading) {
  if (heading.empty()) return nullptr;
  for (const ReportColumn& column : kReportColumns) {
    for (const std::string_view known : column.headings) {
      if (std::ranges::equal(known, heading, {}, FoldHeading, FoldHeading)) return &column;
    }
  }
  return nullptr;
}

}  // namespace rocksbench::parse
