#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/enums.h"
#include "base/fields.h"

namespace rocksbench {

// For each factor, the number of its value from 1 up, or 0 for the baseline's.
using Candidate = std::vector<int64_t>;

// An option that a race may change.
struct Factor {
  int64_t values = 0;  // Besides the baseline's.
  bool screened = false;
  bool shapes_tree = false;  // Candidates that differ in it cannot share a tree.
  // By a value's number: how many times longer it makes a trial, where that is not 1.
  std::map<int64_t, double> lengths;
};

enum class Stage { kScreening, kSearch, kTakingBack, kConfirmation };
inline constexpr auto WordsOf(Stage) {
  return std::array<std::string_view, 4>{"screening", "search", "taking back", "confirmation"};
}

// One candidate's part in a trial.
struct Runner {
  Candidate candidate;
  // Logarithms: its score, of which more is better, and then a figure for each of the race's
  // guards, of which less is. Empty where it failed.
  std::vector<Real> figures;
  std::string failure;
  ROCKSBENCH_FIELDS(candidate, figures, failure)
};

struct RaceTrial {
  Stage stage = Stage::kSearch;
  std::vector<Runner> runners;  // The baseline first.
  double trial_seconds = 0;
  double tree_seconds = 0;  // Loading and ageing.
  int64_t new_trees = 0;
  ROCKSBENCH_FIELDS(stage, runners, trial_seconds, tree_seconds, new_trees)
};

// What each change does to one figure, by Bayesian linear regression over all trials but those of
// the confirmation. A tree takes long to age, so a candidate makes several changes at once, and
// this tells them apart. Changes add up, but for a small term that each candidate has to itself.
// In screening each has a bias too, so steady trials soon overrule it.
class Effects {
 public:
  Effects(std::span<const Factor> factors, std::span<const RaceTrial> trials, size_t figure);

  // The candidate's figure less the baseline's.
  double Mean(const Candidate& candidate) const;
  // The standard error of the difference between two candidates.
  double Doubt(const Candidate& a, const Candidate& b) const;

  // For each factor and each of its values from 0: the standard deviation by which its effect would
  // move if the candidate were measured with this error. Those of one sign move together.
  std::vector<std::vector<double>> Shifts(const Candidate& candidate, double error) const;
  // Makes later Shifts() allow for a measurement that is planned.
  void Expect(const Candidate& candidate, double error);

  Real baseline() const { return baseline_; }  // Its own figure, once the search has measured it.
  double noise() const { return noise_; }      // The standard deviation of one runner in a search.

 private:
  std::vector<int64_t> TermsOf(const Candidate& candidate) const;
  std::vector<double> TermShifts(const Candidate& candidate, double error) const;
  std::vector<double> ListTerms(std::span<const Factor> factors, std::span<const RaceTrial> trials);

  std::vector<int64_t> first_terms_;  // Of each factor.
  int64_t changes_ = 0;               // Their terms come first, and then their biases.
  std::map<Candidate, int64_t> own_terms_;
  std::vector<double> mean_;
  std::vector<double> covariance_;
  Real baseline_;
  double noise_ = 0;
};

int64_t ChangesIn(const Candidate& candidate);

}  // namespace rocksbench
