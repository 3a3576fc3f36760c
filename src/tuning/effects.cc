#include "tuning/effects.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "analysis/statistics.h"

namespace rocksbench {
namespace {

// Standard deviations of logarithms, before any trial.
constexpr double kUsualEffect = 0.15, kUsualScreeningBias = 0.07, kUsualInterplay = 0.015;
constexpr double kUsualScreeningNoise = 0.03, kUsualSearchNoise = 0.06;

Real FigureOf(const Runner& runner, size_t figure) {
  return figure < runner.figures.size() ? runner.figures[figure] : Real();
}

bool IsSearching(const RaceTrial& trial) {
  return trial.stage == Stage::kSearch || trial.stage == Stage::kTakingBack;
}

// From how each candidate's ratio to the baseline varies, which no fault of the model widens.
double SearchNoise(std::span<const RaceTrial> trials, size_t figure) {
  std::map<Candidate, std::vector<double>> ratios;
  for (const RaceTrial& trial : trials) {
    const Real control = FigureOf(trial.runners[0], figure);
    if (!control || !IsSearching(trial)) continue;
    for (const Runner& runner : std::span(trial.runners).subspan(1)) {
      if (const Real own = FigureOf(runner, figure))
        ratios[runner.candidate].push_back(*own - *control);
    }
  }
  double freedom = 1, squares = std::pow(kUsualSearchNoise, 2);
  for (const auto& [candidate, logs] : ratios) {
    freedom += std::ssize(logs) - 1;
    squares += (std::ssize(logs) - 1) * std::pow(EstimateMean(logs).deviation.value_or(0), 2) / 2;
  }
  return std::sqrt(squares / freedom);
}

}  // namespace

int64_t ChangesIn(const Candidate& candidate) {
  return std::ssize(candidate) - std::ranges::count(candidate, 0);
}

// Returns the standard deviation of each, before any trial.
std::vector<double> Effects::ListTerms(std::span<const Factor> factors,
                                       std::span<const RaceTrial> trials) {
  for (const Factor& factor : factors) {
    first_terms_.push_back(changes_);
    changes_ += factor.values;
  }
  std::vector<double> deviations(changes_, kUsualEffect);
  deviations.resize(2 * changes_, kUsualScreeningBias);
  for (const RaceTrial& trial : trials) {
    for (const Runner& runner : trial.runners) {
      const int64_t changes = ChangesIn(runner.candidate);
      if (IsSearching(trial) && changes > 1 &&
          own_terms_.emplace(runner.candidate, deviations.size()).second)
        deviations.push_back(kUsualInterplay * std::sqrt(changes));
    }
  }
  return deviations;
}

std::vector<int64_t> Effects::TermsOf(const Candidate& candidate) const {
  std::vector<int64_t> terms;
  for (size_t factor = 0; factor < candidate.size(); ++factor) {
    if (candidate[factor] > 0) terms.push_back(first_terms_[factor] + candidate[factor] - 1);
  }
  if (const auto own = own_terms_.find(candidate); own != own_terms_.end())
    terms.push_back(own->second);
  return terms;
}

Effects::Effects(std::span<const Factor> factors, std::span<const RaceTrial> trials, size_t figure)
    : noise_(SearchNoise(trials, figure)) {
  const std::vector<double> deviations = ListTerms(factors, trials);
  const int64_t size = std::ssize(deviations);
  Eigen::MatrixXd precision = Eigen::MatrixXd::Zero(size, size);
  Eigen::MatrixXd evidence = Eigen::MatrixXd::Zero(size, 1);
  for (int64_t term = 0; term < size; ++term)
    precision(term, term) = std::pow(deviations[term], -2);

  for (const RaceTrial& trial : trials) {
    if (trial.stage == Stage::kConfirmation) continue;
    const bool screening = trial.stage == Stage::kScreening;
    std::vector<std::pair<std::vector<int64_t>, double>> rows;
    for (const Runner& runner : trial.runners) {
      const Real value = FigureOf(runner, figure);
      if (!value) continue;
      std::vector<int64_t>& terms = rows.emplace_back(TermsOf(runner.candidate), *value).first;
      if (screening && !terms.empty()) terms.push_back(changes_ + terms[0]);
    }
    // Each runner counts against its trial's mean, so the machine's drift cancels.
    const double weight = std::pow(screening ? kUsualScreeningNoise : noise_, -2);
    for (const auto& row : rows) {
      for (const auto& other : rows) {
        const double share = weight * ((&row == &other ? 1 : 0) - 1.0 / rows.size());
        for (const int64_t term : row.first) {
          evidence(term, 0) += share * other.second;
          for (const int64_t partner : other.first) precision(term, partner) += share;
        }
      }
    }
  }

  const Eigen::LLT<Eigen::MatrixXd> factored(precision);
  mean_.resize(size);
  Eigen::Map<Eigen::MatrixXd>(mean_.data(), size, 1) = factored.solve(evidence);
  covariance_.resize(size * size);
  Eigen::Map<Eigen::MatrixXd>(covariance_.data(), size, size) =
      factored.solve(Eigen::MatrixXd::Identity(size, size));

  std::vector<double> levels;
  for (const RaceTrial& trial : trials) {
    for (const Runner& runner : trial.runners) {
      const Real value = FigureOf(runner, figure);
      if (value && IsSearching(trial)) levels.push_back(*value - Mean(runner.candidate));
    }
  }
  baseline_ = EstimateMean(levels).mean;
}

double Effects::Mean(const Candidate& candidate) const {
  double sum = 0;
  for (const int64_t term : TermsOf(candidate)) sum += mean_[term];
  return sum;
}

double Effects::Doubt(const Candidate& a, const Candidate& b) const {
  const std::vector<int64_t> first = TermsOf(a), second = TermsOf(b);
  const auto covariance = [&](const auto& rows, const auto& columns) {
    double sum = 0;
    for (const int64_t row : rows) {
      for (const int64_t column : columns) sum += covariance_[row * mean_.size() + column];
    }
    return sum;
  };
  return std::sqrt(std::max(
      0.0, covariance(first, first) + covariance(second, second) - 2 * covariance(first, second)));
}

std::vector<double> Effects::TermShifts(const Candidate& candidate, double error) const {
  const int64_t size = std::ssize(mean_);
  const Eigen::Map<const Eigen::MatrixXd> covariance(covariance_.data(), size, size);
  std::vector<double> shifts(size);
  Eigen::Map<Eigen::VectorXd> sum(shifts.data(), size);
  for (const int64_t term : TermsOf(candidate)) sum += covariance.col(term);
  sum /= std::hypot(Doubt(candidate, Candidate(candidate.size())), error);
  return shifts;
}

std::vector<std::vector<double>> Effects::Shifts(const Candidate& candidate, double error) const {
  const std::vector<double> terms = TermShifts(candidate, error);
  std::vector<std::vector<double>> shifts(first_terms_.size(), {0});
  for (size_t factor = 0; factor < shifts.size(); ++factor) {
    const int64_t end = factor + 1 < shifts.size() ? first_terms_[factor + 1] : changes_;
    shifts[factor].insert(shifts[factor].end(), terms.begin() + first_terms_[factor],
                          terms.begin() + end);
  }
  return shifts;
}

void Effects::Expect(const Candidate& candidate, double error) {
  const int64_t size = std::ssize(mean_);
  const std::vector<double> terms = TermShifts(candidate, error);
  const Eigen::Map<const Eigen::VectorXd> shifts(terms.data(), size);
  Eigen::Map<Eigen::MatrixXd> covariance(covariance_.data(), size, size);
  for (int64_t term = 0; term < size; ++term) covariance.col(term) -= shifts * terms[term];
}

}  // namespace rocksbench
