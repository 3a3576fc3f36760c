#include "driver/steady/trend.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rocksbench::driver {
namespace {

using Thirds = std::array<double, 3>;

bool Moves(const Thirds& means, double tolerance) {
  const double first = means[1] - means[0], second = means[2] - means[1];
  return first * second >= 0 && std::abs(second) > tolerance;
}

double TreeBytes(const TreeShape& shape) {
  return std::accumulate(shape.level_bytes.begin(), shape.level_bytes.end(), shape.blob_bytes);
}

}  // namespace

std::vector<std::string> Trending(std::span<const TreeSample> samples, double cycle_bytes) {
  const int64_t cycles = samples.back().cycles;
  std::array<size_t, 4> ends{};  // Past each third's last sample, which is the first of a cycle.
  for (int third = 1; third <= 3; ++third) {
    const int64_t cycle = cycles - (3 - third) * (cycles / 3);
    ends[third] =
        std::ranges::lower_bound(samples, cycle, {}, &TreeSample::cycles) - samples.begin() + 1;
  }
  const auto means = [&](auto figure) {
    Thirds result{};
    for (size_t third = 0; third < result.size(); ++third) {
      for (size_t i = ends[third]; i < ends[third + 1]; ++i)
        result[third] +=
            figure(samples[i].shape) / static_cast<double>(ends[third + 1] - ends[third]);
    }
    return result;
  };

  std::vector<std::string> trending;
  const Thirds size = means(TreeBytes);
  const double size_tolerance = std::max(0.05 * size[2], 0.25 * cycle_bytes);
  bool sizes_move = Moves(size, size_tolerance);
  for (size_t level = 1; level < samples.back().shape.level_bytes.size(); ++level) {
    const auto bytes = [&](const TreeShape& shape) {
      return level < shape.level_bytes.size() ? shape.level_bytes[level] : 0;
    };
    sizes_move |= Moves(means(bytes), size_tolerance);
  }
  if (sizes_move) trending.emplace_back("level sizes");

  const Thirds debt = means([](const TreeShape& shape) { return shape.debt_bytes; });
  const Thirds l0_files = means([](const TreeShape& shape) { return shape.l0_files; });
  if (Moves(debt, std::max(0.2 * debt[2], cycle_bytes)) ||
      Moves(l0_files, std::max(0.2 * l0_files[2], 1.0)))
    trending.emplace_back("debt");

  Thirds w_amp{};
  for (size_t third = 0; third < w_amp.size(); ++third) {
    const TreeSample from = third > 0 ? samples[ends[third] - 1] : TreeSample();
    const TreeSample& to = samples[ends[third + 1] - 1];
    w_amp[third] =
        (to.written_bytes - from.written_bytes) / (to.ingested_bytes - from.ingested_bytes);
  }
  if (Moves(w_amp, 0.07 * w_amp[2])) trending.emplace_back("write amplification");
  return trending;
}

}  // namespace rocksbench::driver
