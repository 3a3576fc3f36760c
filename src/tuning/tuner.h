#pragma once

#include "run/lab.h"
#include "tuning/field.h"
#include "tuning/scoring.h"

namespace rocksbench {

// Runs a Race in the Lab. The trials of the confirmation go to `folder`, and the flattered ones of
// the search to a result folder of their own inside it. After each trial `folder` has the answer so
// far, so one that is interrupted or killed has one too.
class Tuner : private Policy {
 public:
  // `seconds_spent` went into planning.
  Tuner(const Plan& baseline, Field& field, const Scoring& scoring, Lab& lab, ResultFolder& folder,
        LabObserver& progress, double seconds_spent);

  // Returns how many measurements failed that the answer needed. Throws Interrupted.
  int64_t Run();

 private:
  std::optional<TrialRequest> Next(double lab_seconds) override;
  void Add(const TrialRequest& trial, std::span<const Measurement> measurements) override;
  Outlook Look(double lab_seconds) const override;

  void Resume();
  void BeginTrial(double seconds);
  void EndTrial(double seconds);
  void FreeDisk(const Plan& plan);
  std::vector<TriedCandidate> Candidates();
  std::vector<std::string> LeftOut() const;
  void Conclude();

  const Plan& baseline_;
  Field& field_;
  const Scoring& scoring_;
  Lab& lab_;
  ResultFolder& folder_;
  ResultFolder search_;
  LabObserver& progress_;
  Race race_;
  Tuning tuning_;
  double unseen_seconds_;        // Of the budget, which the Lab does not count.
  double recorded_seconds_ = 0;  // Those that `folder_` accounts for.
  bool confirming_ = false;      // Which folder the Lab is storing to.

  std::optional<Heat> heat_;  // The trial under way, which goes through its plan's cases.
  const Plan* plan_ = nullptr;
  double began_ = 0;
  size_t cases_done_ = 0;
  std::map<std::string, std::vector<Measurement>> measured_;  // By arm.

  std::map<Candidate, std::vector<const Task*>> tasks_;  // Those whose trees are on the disk.
  Candidate announced_;
};

}  // namespace rocksbench
