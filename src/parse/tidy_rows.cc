#include "parse/tidy_rows.h"

namespace rocksbench::parse {
namespace {

template <class T>
std::optional<T> TakeEntry(std::map<std::string, T>& map, const std::string& key) {
  auto entry = map.extract(key);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

}  // namespace

ResultRow Flatten(const Result& result) {
  const Latency& latency = result.latency_ns;
  const LsmStats lsm = result.lsm.value_or(LsmStats());
  ResultRow row{.benchmark = result.benchmark,
                .valid = result.valid,
                .threads = result.threads,
                .ops = result.ops,
                .found = result.found,
                .seconds = result.seconds,
                .ops_per_sec = result.ops_per_sec,
                .thread_ns_per_op = result.thread_ns_per_op,
                .p50_ns = latency.p50,
                .p75_ns = latency.p75,
                .p99_ns = latency.p99,
                .p999_ns = latency.p999,
                .p9999_ns = latency.p9999,
                .max_ns = latency.max,
                .w_amp = lsm.w_amp,
                .size_bytes = lsm.size_bytes,
                .blob_size_bytes = lsm.blob_size_bytes,
                .blob_read_bytes = lsm.blob_read_bytes,
                .blob_write_bytes = lsm.blob_write_bytes,
                .stalls = lsm.stalls,
                .stall_seconds = lsm.stall_seconds,
                .uptime_seconds = lsm.seconds,
                .counters = result.counters,
                .details = result.details};
  row.version = TakeEntry(row.details, "version");
  row.date = TakeEntry(row.details, "date");
  row.source = TakeEntry(row.details, "source");
  row.bytes_per_sec = TakeEntry(row.counters, "bytes_per_sec");
  return row;
}

}  // namespace rocksbench::parse
