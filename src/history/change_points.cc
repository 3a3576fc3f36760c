#include "history/change_points.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/statistics.h"

namespace rocksbench {
namespace {

// Where each stretch starts, and then the number of runs.
using Edges = std::set<size_t>;

// Weighted least squares over stretches of a series.
class LevelFit {
 public:
  explicit LevelFit(std::span<const RunEstimate> runs) {
    std::vector<double> variances;
    for (const RunEstimate& run : runs) {
      if (run.standard_error) variances.push_back(std::pow(*run.standard_error, 2));
    }
    std::ranges::sort(variances);
    if (!variances.empty())
      usual_variance_ = std::max(usual_variance_, variances[variances.size() / 2]);
    // A few trials give a rough error, so only a run that was clearly disturbed counts less.
    constexpr double kClearly = 4;
    for (const RunEstimate& run : runs) {
      const double variance = std::pow(run.standard_error.value_or(0), 2);
      const double weight = 1 / std::max(1.0, variance / (kClearly * usual_variance_));
      weights_.push_back(weights_.back() + weight);
      sums_.push_back(sums_.back() + weight * run.value);
      squares_ += weight * run.value * run.value;
    }
  }

  double Level(size_t from, size_t to) const {
    return (sums_[to] - sums_[from]) / Weight(from, to);
  }

  // The squared error that goes when the runs from `from` to `to` get a level of their own, apart
  // from the others between `start` and `end`.
  double Gain(size_t start, size_t from, size_t to, size_t end) const {
    const double inside = Weight(from, to), all = Weight(start, end);
    return std::pow(Level(from, to) - Level(start, end), 2) * inside * all / (all - inside);
  }

  // The half-width, for a difference of levels whose variance is that of one run.
  double Margin(const Edges& edges, double error_rate) const {
    const int64_t freedom = std::ssize(weights_) - std::ssize(edges);
    if (freedom < 1) return INFINITY;
    double error = squares_;
    for (auto from = edges.begin(), to = std::next(from); to != edges.end(); from = to++)
      error -= Weight(*from, *to) * std::pow(Level(*from, *to), 2);
    // Runs that agree better than their trials do have only been lucky.
    const double variance = std::max(error / freedom, usual_variance_);
    return HalfWidth(std::sqrt(variance * (freedom + 1)), freedom + 1, error_rate);
  }

  double Weight(size_t from, size_t to) const { return weights_[to] - weights_[from]; }

 private:
  std::vector<double> weights_ = {0}, sums_ = {0};  // Of the runs before each.
  double squares_ = 0;
  double usual_variance_ = 1e-12;
};

struct Split {
  double gain = 0;
  Edges edges;
  double candidates = 0;  // It is the best of this many.
};

// A step lasts to the end of its stretch. An excursion comes back, and so shows in no single step.
Split BestSplit(const LevelFit& fit, const Edges& edges, bool excursion) {
  Split best;
  size_t best_from = 0, best_to = 0;
  for (auto start = edges.begin(), end = std::next(start); end != edges.end(); start = end++) {
    for (size_t from = *start + 1; from < *end; ++from) {
      for (size_t to = excursion ? from + 1 : *end; to < *end + (excursion ? 0 : 1); ++to) {
        ++best.candidates;
        const double gain = fit.Gain(*start, from, to, *end);
        if (gain > best.gain) std::tie(best.gain, best_from, best_to) = std::tuple(gain, from, to);
      }
    }
  }
  best.edges = edges;
  best.edges.insert({best_from, best_to});
  return best;
}

// Bonferroni's correction covers the choice of the best place, and of the kind.
bool AddSplit(const LevelFit& fit, Edges& edges, double error_rate) {
  constexpr double kShareForSteps = 0.75;
  for (const bool excursion : {false, true}) {
    const Split split = BestSplit(fit, edges, excursion);
    const double share = excursion ? 1 - kShareForSteps : kShareForSteps;
    if (split.gain == 0 ||
        std::sqrt(split.gain) <= fit.Margin(split.edges, error_rate * share / split.candidates))
      continue;
    edges = split.edges;
    return true;
  }
  return false;
}

// An early split may fall between two true ones, and mean nothing once they are found.
bool DropNeedlessSplit(const LevelFit& fit, Edges& edges, const Edges& fixed, double error_rate) {
  double least = fit.Margin(edges, error_rate / *edges.rbegin());
  std::optional<size_t> weakest;
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    if (fixed.contains(*edge)) continue;
    const size_t end = *std::next(edge);
    const double size = std::sqrt(fit.Gain(*std::prev(edge), *edge, end, end));
    if (size < least) std::tie(least, weakest) = std::pair(size, *edge);
  }
  return weakest && edges.erase(*weakest) > 0;
}

// A run that stands apart from the runs on both sides was disturbed, whatever its trials say.
std::optional<size_t> LoneRun(const Edges& edges, const Edges& fixed) {
  for (const size_t edge : edges) {
    if (edges.contains(edge + 1) && !fixed.contains(edge) && !fixed.contains(edge + 1)) return edge;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Stretch> FindStretches(std::span<const RunEstimate> runs, double error_rate) {
  if (runs.empty()) return {};
  const LevelFit fit(runs);
  Edges fixed = {0, runs.size()};
  for (size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].restarts) fixed.insert(i);
  }
  Edges edges = fixed;
  while (AddSplit(fit, edges, error_rate)) continue;
  while (DropNeedlessSplit(fit, edges, fixed, error_rate)) continue;

  if (const std::optional<size_t> lone = LoneRun(edges, fixed)) {
    std::vector<RunEstimate> others(runs.begin(), runs.end());
    others.erase(others.begin() + *lone);
    std::vector<Stretch> stretches = FindStretches(others, error_rate);
    for (Stretch& stretch : stretches) stretch.first += stretch.first >= *lone ? 1 : 0;
    return stretches;
  }

  const double margin = fit.Margin(edges, kErrorRate);
  std::vector<Stretch> stretches;
  for (auto from = edges.begin(), to = std::next(from); to != edges.end(); from = to++) {
    Stretch& stretch = stretches.emplace_back(Stretch{*from, fit.Level(*from, *to)});
    if (fixed.contains(*from)) continue;
    stretch.step_half_width =
        margin * std::sqrt(1 / fit.Weight(*std::prev(from), *from) + 1 / fit.Weight(*from, *to));
  }
  return stretches;
}

}  // namespace rocksbench
