#pragma once

#include <functional>
#include <set>

#include "analysis/statistics.h"
#include "tuning/effects.h"

namespace rocksbench {

// A bound on one of a runner's figures.
struct Guard {
  double bound = 0;
  bool relative = true;  // It bounds the figure less the baseline's.
  double caution = 0;    // The standard errors by which a finalist must seem to clear it.
};

struct RaceRules {
  std::vector<Factor> factors;
  std::vector<Guard> guards;
  double budget_seconds = 0;
  double threshold = 0.02;  // The least gain that matters.
  double precision = 0.01;
  Count confirming_trials;
  // Until some have been timed: the cost of one runner in a trial, and of one tree.
  double trial_seconds = 1, tree_seconds = 10;
};

// The runners of the next trial.
struct Heat {
  Stage stage = Stage::kScreening;
  std::vector<Candidate> runners;  // The baseline first.
  std::vector<Candidate> held;  // Those whose trees should stay on the disk: these, and the best.
  int64_t new_trees = 0;
  double ageing_seconds = 0;  // For each tree. One that takes longer drops out.
  double cycle_seconds = 0;   // For each trial, likewise.
};

// What the fresh trials of the finalist say.
struct Confirmation {
  Estimate gain;
  std::vector<Real> guarded;  // Each guard's figure, as its bound takes it.
  bool better = false;        // Surely, and by the threshold.
  bool within_guards = true;
};

// Finds the best candidate that the budget allows. It starts no process and touches no file.
//  1. Screening tries single changes on tidy trees, which need no ageing.
//  2. The search races the candidates that tell most, for their time, about what to change.
//  3. Taking back races the leader against itself without each change that is in doubt.
//  4. Confirmation gives the finalist fresh trials, which no choice has depended on.
class Race {
 public:
  // `admits` is asked about a candidate before it runs or leads, and always answers alike.
  Race(RaceRules rules, std::function<bool(const Candidate&)> admits);

  std::optional<Heat> Next(double seconds_spent);  // Empty ends the race.
  // The trial that Next() asked for or, before that is first called, those of an earlier run.
  void Add(const RaceTrial& trial);

  // The best so far, less the changes that do not earn their place. It stands once it is being
  // confirmed.
  const Candidate& finalist() const { return finalist_; }
  Confirmation Confirmed() const;
  const Effects& scores() const { return effects_[0]; }
  bool SeemsWithinGuards(const Candidate& candidate) const { return Excess(candidate, 1) == 0; }
  // Its compaction cycles are so long that the budget could not confirm it, so it does not run.
  bool IsTooLong(const Candidate& candidate) const { return LengthOf({candidate}) > longest_; }
  double LeastSeconds() const;  // To try one candidate and confirm it, whatever the budget.
  const std::vector<RaceTrial>& trials() const { return trials_; }

 private:
  using Merit = std::function<double(const Candidate&)>;

  void Refit();
  bool IsOpen(const Candidate& candidate) const;
  double Excess(const Candidate& candidate, double caution) const;
  Candidate Climb(const Merit& merit, Candidate start) const;
  Candidate BestAdmitted(const Merit& merit, const Candidate& start);
  bool Admit(const Candidate& candidate);
  double Worth(const Candidate& candidate) const;
  double LeastGain() const;
  Candidate TakeBack(const Candidate& leader);

  std::vector<Candidate> ToScreen();
  std::vector<Candidate> ToSearch();
  std::vector<Candidate> ToTakeBack();
  bool Begin(std::vector<Candidate> challengers, double seconds_left);
  bool GoesOn(double seconds_left);
  bool WantsConfirming(double seconds_spent) const;
  double EndOf(Stage stage) const;

  Candidate TreeOf(Candidate candidate) const;
  int64_t NewTrees(const std::vector<Candidate>& candidates) const;
  double LengthOf(const std::vector<Candidate>& runners) const;
  double RunnerSeconds(bool screening) const;
  double TrialSeconds(const std::vector<Candidate>& runners) const;
  double TreeSeconds() const;
  double MostAgeingSeconds() const;
  int64_t HeatTrials() const;

  RaceRules rules_;
  std::function<bool(const Candidate&)> admits_;
  const Candidate baseline_;
  std::vector<RaceTrial> trials_;
  std::vector<Effects> effects_;  // Of the score, and then of each guard's figure.
  bool fitted_ = false;
  double longest_ = 1;
  std::set<Candidate> screened_, searched_, taken_back_, ruled_out_;
  // For each factor's value that no runner has survived, how sure it is to be the cause of
  // failures.
  std::map<std::pair<size_t, int64_t>, double> blame_;
  Candidate leader_, finalist_;
  Heat heat_;
  int64_t heat_trials_left_ = 0;
  std::set<Candidate> trees_;  // Those on the disk.
};

}  // namespace rocksbench
