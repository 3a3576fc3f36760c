#include "driver/loop/totals.h"

#include <cmath>

namespace rocksbench::driver {

Totals& Totals::Add(const Totals& other, double weight) {
  for (double Totals::*field :
       {&Totals::seconds, &Totals::ops, &Totals::writer_ops, &Totals::user_seconds,
        &Totals::system_seconds, &Totals::spin_seconds})
    this->*field += weight * other.*field;
  for (Histogram Totals::*field : {&Totals::latency, &Totals::service, &Totals::writer_latency})
    (this->*field).Add(other.*field, weight);
  for (const auto& [kind, latencies] : other.latency_by_kind)
    latency_by_kind[kind].Add(latencies, weight);
  return *this;
}

void Restate(Result& result, const Totals& totals) {
  constexpr double kSustainedShare = 0.95;
  const int64_t ops = std::llround(totals.ops);
  const double scale = result.ops > 0 ? static_cast<double>(ops) / *result.ops : 0;
  const auto rescale = [&](int64_t& amount) { amount = std::llround(amount * scale); };
  if (result.found) rescale(*result.found);
  if (result.bytes) rescale(*result.bytes);
  if (result.reads) {
    ReadStats& reads = *result.reads;
    for (int64_t* amount :
         {&reads.cache_hits, &reads.cache_misses, &reads.data_block_hits, &reads.data_block_misses,
          &reads.checksums_verified, &reads.versions_skipped, &reads.tombstones_skipped})
      rescale(*amount);
  }
  for (auto& [name, amount] : result.counters) amount = std::round(amount * scale);

  const double seconds = std::max(totals.seconds, 1e-9);
  result.ops = ops;
  result.calls = totals.latency.count();
  result.seconds = seconds;
  result.ops_per_sec = totals.ops / seconds;
  result.latency_ns = totals.latency.Summary();
  for (const auto& [kind, latencies] : totals.latency_by_kind) {
    if (latencies.count() > 0)
      result.operations[std::string(kind)] = {latencies.count(), latencies.Summary()};
  }
  if (result.rate) {
    result.rate->sustained =
        result.ops_per_sec >= kSustainedShare * result.rate->target_ops_per_sec;
    result.rate->service_ns = totals.service.Summary();
  }
  if (result.writer) {
    BackgroundStats& writer = *result.writer;
    writer.ops = std::llround(totals.writer_ops);
    writer.ops_per_sec = totals.writer_ops / seconds;
    writer.sustained =
        writer.ops_per_sec >= kSustainedShare * writer.target_ops_per_sec.value_or(0);
    writer.latency_ns = totals.writer_latency.Summary();
  }
}

}  // namespace rocksbench::driver
