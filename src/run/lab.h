#pragma once

#include "base/stopwatch.h"
#include "results/result_folder.h"
#include "run/trial.h"

namespace rocksbench {

struct LabOptions {
  std::filesystem::path db_dir;
  bool keep_databases = false;
  double patience_seconds = 120;  // With a driver that does nothing, or a run that is stopped.
};

// How a run is going, for whoever shows it.
class LabObserver {
 public:
  virtual ~LabObserver() = default;
  virtual void Working(const std::string& activity, const Outlook& outlook) = 0;
  virtual void Advanced(const std::string& detail, const Outlook& outlook) = 0;  // Often.
  virtual void Say(const std::string& message) = 0;
};

// Runs the trials that it is asked for. It owns the drivers, the databases and the CPUs.
class Lab {
 public:
  // Throws InputError when another run is using the folder for the databases.
  Lab(DriverCatalog& catalog, const LabOptions& options, LabObserver& observer);

  // The ids of the plan's databases that an earlier run kept.
  std::set<std::string> Kept(const Plan& plan);

  // Runs what the policy asks for, and stores each measurement as it ends. Returns how many failed.
  int64_t Run(const Plan& plan, Policy& policy, ResultFolder& store);
  // The time that policies are told: that of every Run() so far, and of the run that was resumed.
  double Spent(const ResultFolder& store) const;
  // Frees the disk of this run's databases, but for those that these tasks need.
  void KeepOnly(const std::vector<const Task*>& tasks) { databases_.KeepOnly(tasks); }
  // One trial under a profiler, which is stored nowhere.
  std::vector<Measurement> Watch(const TrialRequest& request, TrialWatcher& watcher);

 private:
  class Recorder;

  void Attempt(const TrialRequest& request, Recorder& recorder, TrialWatcher* watcher);
  std::optional<SteadyEvidence> Make(const Recipe& recipe, const Clone& clone, const Trial& trial,
                                     Recorder& recorder);

  LabOptions options_;
  LabObserver& observer_;
  Workspace workspace_;
  DatabaseCache databases_;
  Launcher launcher_;
  std::optional<std::vector<Descriptor>> cpus_;
  Real spent_;
  std::mt19937_64 random_{std::random_device()()};
  uint64_t salt_ = random_();
};

}  // namespace rocksbench
