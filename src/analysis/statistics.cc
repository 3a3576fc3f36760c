#include "analysis/statistics.h"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace rocksbench {
namespace {

// Long double is several times slower, for digits that nobody reads.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

Estimate EstimateMean(std::span<const double> samples) {
  Estimate estimate{.samples = std::ssize(samples)};
  if (samples.empty()) return estimate;
  estimate.mean = boost::math::statistics::mean(samples.begin(), samples.end());
  if (samples.size() == 1) return estimate;
  estimate.deviation =
      std::sqrt(boost::math::statistics::sample_variance(samples.begin(), samples.end()));
  estimate.half_width = HalfWidth(*estimate.deviation, estimate.samples);
  return estimate;
}

double HalfWidth(double deviation, int64_t samples, double error_rate) {
  const boost::math::students_t_distribution<double, InDoubles> t(samples - 1);
  return quantile(complement(t, error_rate / 2)) * deviation / std::sqrt(samples);
}

Count SamplesNeeded(double deviation, double half_width) {
  const double if_normal = std::pow(NormalLimit(kErrorRate) * deviation / half_width, 2);
  if (!(if_normal < 1e9)) return {};
  int64_t samples = std::max<int64_t>(2, if_normal);
  while (HalfWidth(deviation, samples) > half_width) ++samples;
  return samples;
}

double NormalLimit(double probability) {
  return quantile(
      complement(boost::math::normal_distribution<double, InDoubles>(), probability / 2));
}

Real ChanceOfEqualMeans(std::span<const Estimate> groups) {
  double samples = 0, sum = 0, within = 0, between = 0;
  for (const Estimate& group : groups) {
    samples += group.samples;
    sum += group.samples * *group.mean;
    within += (group.samples - 1) * std::pow(group.deviation.value_or(0), 2);
  }
  if (groups.size() < 2 || within == 0) return {};
  for (const Estimate& group : groups) {
    between += group.samples * std::pow(*group.mean - sum / samples, 2);
  }
  const boost::math::fisher_f_distribution<double, InDoubles> f(groups.size() - 1,
                                                                samples - groups.size());
  return cdf(complement(f, between / f.degrees_of_freedom1() / (within / f.degrees_of_freedom2())));
}

}  // namespace rocksbench
