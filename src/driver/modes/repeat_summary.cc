#include "driver/modes/repeat_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace rocksbench::driver {
namespace {

struct RepeatSpread {
  explicit RepeatSpread(std::vector<double> values) {
    const auto count = static_cast<double>(values.size());
    mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const boost::math::students_t_distribution<double, Policy> t(count - 1);
    margin = quantile(t, 0.975) * std::sqrt(squares / (count - 1) / count);
    std::ranges::sort(values);
    median = (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
  }

  double mean, margin, median;
};

}  // namespace

void RepeatSummary::Add(const Result& result) {
  ops_.push_back(*result.ops_per_sec);
  if (result.bytes > 0) megabytes_.push_back(*result.bytes / 0x1p20 / *result.seconds);
}

std::string RepeatSummary::MegabytesText() const {
  if (!HasBytes()) return "";
  const RepeatSpread megabytes(megabytes_);
  return fmt::format("; {:6.1f} (± {:.1f}) MB/sec", megabytes.mean, megabytes.margin);
}

std::string RepeatSummary::MeanLine() const {
  if (ops_.size() < 2) return "";
  const RepeatSpread ops(ops_);
  return fmt::format("{} [AVG {} runs] : {:.0f} (± {:.0f}) ops/sec{}\n", name_, ops_.size(),
                     ops.mean, ops.margin, MegabytesText());
}

std::string RepeatSummary::IntervalLine() const {
  if (ops_.size() < 2) return "";
  const RepeatSpread ops(ops_);
  std::string line = fmt::format("{} [CI95 {} runs] : ({:.0f}, {:.0f}) ops/sec", name_, ops_.size(),
                                 ops.mean - ops.margin, ops.mean + ops.margin);
  if (HasBytes()) {
    const RepeatSpread megabytes(megabytes_);
    line += fmt::format("; ({:.1f}, {:.1f}) MB/sec", megabytes.mean - megabytes.margin,
                        megabytes.mean + megabytes.margin);
  }
  return line + "\n";
}

std::string RepeatSummary::FinalLines() const {
  if (ops_.size() < 2) return "";
  const RepeatSpread ops(ops_);
  return fmt::format(
      "\n{0} [AVG    {1} runs] : {2:.0f} (± {3:.0f}) ops/sec; {4:.3f} ms/op{5}\n"
      "{0} [MEDIAN {1} runs] : {6:.0f} ops/sec{7}\n",
      name_, ops_.size(), ops.mean, ops.margin, ops.mean > 0 ? 1000 / ops.mean : 0, MegabytesText(),
      ops.median,
      HasBytes() ? fmt::format("; {:6.1f} MB/sec", RepeatSpread(megabytes_).median) : "");
}

}  // namespace rocksbench::driver
