#pragma once

#include "analysis/limits.h"
#include "databases/workspace.h"
#include "plan/planner.h"
#include "records/tuning.h"
#include "releases/driver_catalog.h"
#include "study/formula.h"
#include "tuning/configuration.h"
#include "tuning/effects.h"
#include "tuning/space.h"

namespace rocksbench {

// A candidate as flags.
struct Entrant {
  std::string name;
  TextMap flags;  // With the cache's size, where that keeps the memory in bounds.
  OpenedOptions opened;
  std::optional<std::string> refusal;
};

// The study with the baseline as its one arm. Throws InputError for one with several releases.
Study BaselineStudy(Study study);

// The candidates that a search space gives for one workload, release and machine.
class Field {
 public:
  // `baseline` is the plan of `study`, which BaselineStudy gave. Throws InputError.
  Field(Study study, const Plan& baseline, bool force_whole, DriverCatalog& catalog,
        const SearchSpace& space, const std::vector<Limit>& limits);

  const std::vector<Factor>& factors() const { return factors_; }
  std::vector<std::string> Searched() const;  // "block_size: 4KiB, 16KiB"
  const std::vector<std::string>& left_out() const { return left_out_; }
  double memory_bytes() const { return own_bytes_ + spare_bytes_; }

  std::string NameOf(const Candidate& candidate) const;
  // Only the first call for a candidate starts a process.
  const Entrant& Enter(const Candidate& candidate);
  // It lives as long as this object. Throws InputError.
  const Plan& PlanFor(const std::vector<Candidate>& runners, bool screening);
  // One that needs as much disk and memory as a heat.
  const Plan& TypicalHeat();

  // Each of the candidate's changes in the order of its factors, and then that of the cache.
  std::vector<TunedOption> ChangesOf(const Candidate& candidate);
  std::vector<std::string> CodeOf(const Candidate& candidate);
  std::string OptionsFileOf(const Candidate& candidate);

 private:
  struct Move {
    std::string value;
    TextMap flags;
    std::string option;  // The one that shows best what it changes.
  };
  struct Dimension {
    std::string flag;
    std::vector<Move> moves;
  };

  const FlagInfo& FlagNamed(const std::string& name) const;
  void ReadBaseline();
  bool Does(const std::string& need) const;
  void AddDimension(const SearchedFlag& searched, bool built_in, const Formulas& formulas);
  OpenedOptions Open(const TextMap& flags) const;
  Entrant EntrantWith(std::string name, TextMap flags) const;
  Plan MakeHeatPlan(const std::vector<const Entrant*>& entrants, bool screening) const;

  Study study_;
  const Plan& baseline_;
  PlanOptions planning_;
  DriverCatalog& catalog_;
  std::string release_;
  ScratchFolder scratch_;
  TextMap flags_;  // The baseline's.
  Entrant control_;
  std::string cache_flag_, own_file_;
  double data_bytes_ = 0, own_bytes_ = 0, spare_bytes_ = 0;
  std::vector<Dimension> dimensions_;
  std::vector<Factor> factors_;
  std::vector<std::string> left_out_;
  std::map<Candidate, Entrant> entrants_;
  std::map<std::pair<std::vector<Candidate>, bool>, Plan> plans_;
};

}  // namespace rocksbench
