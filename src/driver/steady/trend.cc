#include "driver/steady/trend.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rocksbench::driver {
namespace {

using Stretches = std::array<double, 3>;

bool Moves(const Stretches& means, double tolerance) {
  const double first = means[1] - means[0], second = means[2] - means[1];
  return first * second >= 0 && std::abs(second) > tolerance;
}

double TreeBytes(const TreeShape& shape) {
  return std::accumulate(shape.level_bytes.begin(), shape.level_bytes.end(), shape.blob_bytes);
}

}  // namespace

std::vector<std::string> Trending(std::span<const TreeSample> samples, double cycle_bytes) {
  const int64_t cycles = samples.back().cycles;
  // The start is left out, or a change that has ended would be seen for as long again.
  const int64_t cycles_each = std::max<int64_t>(1, cycles / 5);
  std::array<size_t, 4> ends{};  // Past each stretch's last sample, which is the first of a cycle.
  for (int stretch = 0; stretch <= 3; ++stretch) {
    const int64_t cycle = cycles - (3 - stretch) * cycles_each;
    if (cycle == 0) continue;
    ends[stretch] =
        std::ranges::lower_bound(samples, cycle, {}, &TreeSample::cycles) - samples.begin() + 1;
  }
  const auto means = [&](auto figure) {
    Stretches result{};
    for (size_t stretch = 0; stretch < result.size(); ++stretch) {
      for (size_t i = ends[stretch]; i < ends[stretch + 1]; ++i)
        result[stretch] +=
            figure(samples[i].shape) / static_cast<double>(ends[stretch + 1] - ends[stretch]);
    }
    return result;
  };

  std::vector<std::string> trending;
  const Stretches size = means(TreeBytes);
  const double size_tolerance = std::max(0.05 * size[2], 0.25 * cycle_bytes);
  bool sizes_move = Moves(size, size_tolerance);
  for (size_t level = 1; level < samples.back().shape.level_bytes.size(); ++level) {
    const auto bytes = [&](const TreeShape& shape) {
      return level < shape.level_bytes.size() ? shape.level_bytes[level] : 0;
    };
    sizes_move |= Moves(means(bytes), size_tolerance);
  }
  if (sizes_move) trending.emplace_back("level sizes");

  const Stretches debt = means([](const TreeShape& shape) { return shape.debt_bytes; });
  const Stretches l0_files = means([](const TreeShape& shape) { return shape.l0_files; });
  if (Moves(debt, std::max(0.1 * debt[2], cycle_bytes)) ||
      Moves(l0_files, std::max(0.1 * l0_files[2], 1.0)))
    trending.emplace_back("debt");

  Stretches w_amp{};
  for (size_t stretch = 0; stretch < w_amp.size(); ++stretch) {
    const TreeSample from = ends[stretch] > 0 ? samples[ends[stretch] - 1] : TreeSample();
    const TreeSample& to = samples[ends[stretch + 1] - 1];
    w_amp[stretch] =
        (to.written_bytes - from.written_bytes) / (to.ingested_bytes - from.ingested_bytes);
  }
  if (Moves(w_amp, 0.07 * w_amp[2])) trending.emplace_back("write amplification");
  return trending;
}

}  // namespace rocksbench::driver
