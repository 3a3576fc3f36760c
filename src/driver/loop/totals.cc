#include "driver/loop/totals.h"

#include <cmath>

namespace rocksbench::driver {
namespace {

constexpr std::array kReadCounts = {&ReadStats::cache_hits,         &ReadStats::cache_misses,
                                    &ReadStats::data_block_hits,    &ReadStats::data_block_misses,
                                    &ReadStats::checksums_verified, &ReadStats::versions_skipped,
                                    &ReadStats::tombstones_skipped};

}  // namespace

Totals& Totals::Add(const Totals& other, double weight) {
  for (double Totals::* field :
       {&Totals::seconds, &Totals::ops, &Totals::writer_ops, &Totals::user_seconds,
        &Totals::system_seconds, &Totals::spin_seconds})
    this->*field += weight * other.*field;
  for (Histogram Totals::* field : {&Totals::latency, &Totals::service, &Totals::writer_latency})
    (this->*field).Add(other.*field, weight);
  for (const auto& [kind, latencies] : other.latency_by_kind)
    latency_by_kind[kind].Add(latencies, weight);
  return *this;
}

void PoolReads(Result& result, const std::vector<Result>& others) {
  for (const auto count : kReadCounts) {
    double amount = *result.reads.*count, ops = *result.ops;
    for (const Result& other : others) {
      amount += *other.reads.*count;
      ops += *other.ops;
    }
    if (ops > *result.ops) *result.reads.*count = std::llround(amount * *result.ops / ops);
  }
}

void Restate(Result& result, const Totals& totals) {
  constexpr double kSustainedShare = 0.95;
  const int64_t ops = std::llround(totals.ops);
  const double scale = result.ops > 0 ? static_cast<double>(ops) / *result.ops : 0;
  const auto rescale = [&](int64_t& amount) { amount = std::llround(amount * scale); };
  if (result.found) rescale(*result.found);
  if (result.bytes) rescale(*result.bytes);
  if (result.reads) {
    for (const auto count : kReadCounts) rescale(*result.reads.*count);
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
