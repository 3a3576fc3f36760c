#include "driver/loop/many_databases.h"

#include "base/error.h"
#include "driver/loop/worker.h"

namespace rocksbench::driver {
namespace {

class DatabaseSpreader {
 public:
  DatabaseSpreader(Worker& worker, StepCall (*make)(Worker&))
      : in_turn_(worker.role.spread == Spread::kInTurn),
        quota_(worker.role.quota != nullptr ? worker.role.quota(worker.settings) : INT64_MAX),
        random_(worker.seed) {
    for (Store* store : worker.store.Databases()) {
      stand_ins_.push_back(worker.StandInOn(*store, random_()));
      steps_.push_back(make(*stand_ins_.back()));
    }
    if (const double limit = stand_ins_[0]->pacer.ops_per_second(); limit > 0)
      worker.pacer.Throttle(limit);
  }

  Outcome Step() {
    if (!in_turn_) return steps_[random_.Below(steps_.size())]();
    for (; current_ < steps_.size(); ++current_, done_ = 0) {
      const Outcome outcome = done_ < quota_ ? steps_[current_]() : kNoWorkLeft;
      done_ += outcome.ops;
      if (outcome.ops > 0) return outcome;
    }
    return kNoWorkLeft;
  }

 private:
  bool in_turn_;
  int64_t quota_, done_ = 0;
  Random random_;
  size_t current_ = 0;
  std::vector<std::unique_ptr<Worker>> stand_ins_;
  std::vector<StepCall> steps_;
};

}  // namespace

void DriveManyDatabases(Worker& worker, StepCall (*make)(Worker&)) {
  DatabaseSpreader spreader(worker, make);
  worker.Loop(spreader);
}

void RequireSpreadable(const Benchmark& benchmark, const Settings& settings) {
  if (settings[flag::kNumMultiDb] <= 1) return;
  const auto refuses = [](const Role& role) { return role.spread == Spread::kRefused; };
  if (refuses(benchmark.foreground) || std::ranges::any_of(benchmark.background, refuses))
    throw InputError("{} runs on one database; drop num_multi_db", benchmark.info.name);
  for (const Handle<bool> single :
       {flag::kWarmCache, flag::kSettleAfter, flag::kEvictPageCache, flag::kUseExistingKeys,
        flag::kSineWriteRate, flag::kSineMixRate, flag::kFinishAfterWrites}) {
    if (!settings[single]) continue;
    throw InputError(
        "{0} serves one database, so it cannot go with num_multi_db. Set {0}=0, or give the whole "
        "db_bench command after --.",
        single.name);
  }
}

}  // namespace rocksbench::driver
