#include "analysis/limits.h"

#include <cctype>

#include "base/error.h"
#include "base/units.h"

namespace rocksbench {
namespace {

bool BoundsStalls(const Metric& metric) { return metric.figure == Figure::kUnstalledRatio; }

double ParseBound(std::string_view text, Unit unit) {
  if (unit == Unit::kBytes || unit == Unit::kAmount) return ParseAmount(text);
  if (unit == Unit::kShare) return ParseShare(text);
  if (unit != Unit::kNanoseconds) return ParseFraction(text);
  if (std::isdigit(static_cast<unsigned char>(text.back())) != 0)
    throw InputError("'{}' needs a unit, as in 500us or 2ms", text);
  return ParseSeconds(text) * 1e9;
}

}  // namespace

Real Limit::Read(const Result& result) const {
  return BoundsStalls(*metric) ? InfoOf(Figure::kStallRatio).read(result) : metric->Read(result);
}

Unit Limit::unit() const { return InfoOf(metric->figure).unit; }

bool Limit::Holds(double value, double baseline) const {
  const double edge = relative ? bound * baseline : bound;
  return metric->IsThroughput() ? value >= edge : value <= edge;
}

Limit ParseLimit(const std::string& text) try {
  const size_t mark = text.find('=');
  if (mark == std::string::npos || mark + 1 == text.size())
    throw InputError("give a metric and its bound, such as p99=1ms");
  Limit limit{text, &FindMetric(text.substr(0, mark))};
  const std::string bound = text.substr(mark + 1);
  limit.relative = bound.ends_with('x');
  limit.bound = limit.relative ? ParseFraction(bound.substr(0, bound.size() - 1))
                               : ParseBound(bound, limit.unit());
  if (limit.bound < 0 || (limit.bound == 0 && !BoundsStalls(*limit.metric)))
    throw InputError("the bound must be above 0");
  return limit;
} catch (const InputError& error) {
  throw InputError("--limit {}: {}", text, error.what());
}

}  // namespace rocksbench
