#include "parse/histograms.h"

#include <charconv>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

std::optional<uint64_t> ReadTicker(std::string_view text) {
  if (!TakePrefix(text, "COUNT : ")) return {};
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return count;
}

std::optional<Distribution> ReadDistribution(std::string_view text) {
  Distribution d;
  if (Match(text, "P50 : {} P95 : {} P99 : {} P100 : {} COUNT : {} SUM : {}", d.p50, d.p95, d.p99,
            d.max, d.count, d.sum)) {
    if (d.count == 0) return Distribution{.count = 0, .sum = d.sum};
    d.mean = *d.sum / *d.count;
    return d;
  }
  if (!TakePrefix(text, "statistics Percentiles :=>")) return {};
  Match(text, " 50 : {} 95 : {} 99 : {} 100 : {}", d.p50, d.p95, d.p99, d.max);
  if (!d.max && !Match(text, " 50 : {} 95 : {} 99 : {}", d.p50, d.p95, d.p99)) return {};
  return d;
}

}  // namespace

bool StatisticsParser::Parse(std::string_view line) {
  constexpr size_t kMostEntries = 10000;
  constexpr size_t kLongestName = 200;
  if (line == "STATISTICS:") {
    Close();
    return true;
  }
  if (!line.starts_with("rocksdb.")) return false;
  std::string name(TakeWord(line));
  SkipBlanks(line);
  if (name.ends_with(':') || name.size() > kLongestName) return false;  // memstats prints these.
  const std::optional<uint64_t> ticker = ReadTicker(line);
  const std::optional<Distribution> histogram = ticker ? std::nullopt : ReadDistribution(line);
  if (!ticker && !histogram) {
    if (block_)
      context_.WarnOfDamage("line-broken", "This statistic is cut or garbled, so it was dropped.");
    return block_.has_value();
  }
  if (block_ && block_->tickers.size() + block_->histograms.size() == kMostEntries) Close();
  if (!block_) block_ = context_.Start<ParsedStatistics>();
  if (ticker) {
    block_->tickers.insert_or_assign(std::move(name), *ticker);
  } else {
    block_->histograms.insert_or_assign(std::move(name), *histogram);
  }
  return true;
}

bool HistogramParser::Parse(std::string_view line) {
  if (histogram_ && ParseFigures(line)) return true;
  std::string_view name;
  if (Match(line, "Microseconds per {}:", name)) {
    Open(std::string(name), {});
    return true;
  }
  if (!TakePrefix(line, "** ")) return false;
  if (Match(line, "File Read Latency Histogram By Level [{}] **", name)) {
    family_ = name;
  } else if (Match(line, "Level {} read latency histogram", name)) {
    Open("L" + std::string(name) + " file read", family_);
  } else if (line.starts_with("Blob file read latency histogram")) {
    Open("blob file read", family_);
  } else {
    return false;
  }
  return true;
}

void HistogramParser::Open(std::string name, const Text& family) {
  Close();
  histogram_ = context_.Start<ParsedHistogram>();
  histogram_->name = std::move(name);
  histogram_->column_family = family;
}

bool HistogramParser::ParseFigures(std::string_view line) {
  Latency& latency = histogram_->latency_ns;
  bool whole = false;
  const bool last = TakePrefix(line, "Percentiles:");
  if (last) {
    whole = Match(line, " P50: {} P75: {} P99: {} P99.9: {} P99.99: {}", FromMicros(latency.p50),
                  FromMicros(latency.p75), FromMicros(latency.p99), FromMicros(latency.p999),
                  FromMicros(latency.p9999));
  } else if (TakePrefix(line, "Count:")) {
    whole = Match(line, "{} Average: {} StdDev: {}", histogram_->count, FromMicros(latency.mean),
                  FromMicros(histogram_->stddev_ns));
  } else if (TakePrefix(line, "Min:")) {
    whole = Match(line, "{} Median:{}Max: {}", FromMicros(latency.min), Skipped(),
                  FromMicros(latency.max));
  } else {
    return false;
  }
  if (!whole) {
    context_.WarnOfDamage("line-broken",
                          "This line of a histogram is cut or garbled, so figures are missing.");
  }
  if (last) Close();
  return true;
}

void HistogramParser::Close() {
  if (histogram_ && histogram_->count) finished_(std::move(*histogram_));
  histogram_.reset();
}

}  // namespace rocksbench::parse
