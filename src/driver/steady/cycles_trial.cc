#include "base/units.h"
#include "driver/steady/methods.h"
#include "driver/steady/skipper.h"

namespace rocksbench::driver {
namespace {

constexpr Nanos kShortestTrial = ToNanos(1);

// A trial begins and ends with a full memtable, at the same place in a cycle.
class CyclesTrial {
 public:
  CyclesTrial(Execution& execution, const Order& order)
      : execution_(execution), order_(order), watch_(execution.store()), meter_(execution) {}

  SteadyOutcome Run(Turns& turns) {
    execution_.timeline().SetPhase(Phase::kLeadIn);
    execution_.Start(&turns);
    const Settings quiet = execution_.settings().Unwatched();
    // A rate that changes with the time would go wrong where time is skipped.
    const bool even_rate = !quiet[flag::kSineWriteRate] && !quiet[flag::kSineMixRate];
    skipper_.emplace(execution_, watch_, even_rate);
    const Nanos allowed = order_.seconds_allowed ? ToNanos(*order_.seconds_allowed) : kUntilStopped;
    const Nanos deadline = Clock::Now() + allowed;
    const bool led_in = LeadIn(deadline - allowed / 2);
    const bool own_length = HasOwnLength(execution_.benchmark(), execution_.settings());
    SteadyOutcome outcome = own_length ? RunAsTold() : RunCycles(deadline);
    if (!led_in && outcome.evidence.reached) RanOutOfTime(outcome.evidence);
    return outcome;
  }

 private:
  // Returns whether a cycle has ended since the last memtable was full; empty when time ran out.
  std::optional<bool> NextMemtable(Nanos deadline) {
    if (!skipper_->RunUntilSealed(deadline)) return {};
    const int64_t before = std::exchange(cycles_, watch_.Cycles());
    return cycles_ > before;
  }

  // Reopening loses the memtable and the jobs that were running. A tree that is idle has lost
  // nothing more; any other needs a cycle to get going again.
  bool LeadIn(Nanos deadline) {
    const Cycle& cycle = watch_.cycle();
    // A paced writer that compactions cannot keep up with has yet to build up its debt.
    const int64_t cycles_needed = order_.continues || cycle.universal ? 1 : 4;
    const bool at_cycle_start = order_.continues || !order_.aged_by.empty();
    while (const std::optional<bool> cycle_ended = NextMemtable(deadline)) {
      from_idle_ = cycle.leveled && skipper_->was_idle();
      if (from_idle_ || (cycle.universal && at_cycle_start) ||
          (*cycle_ended && cycles_ >= cycles_needed))
        return true;
    }
    return false;
  }

  void BeginMeasuring(Phase phase) {
    first_cycle_ = cycles_;
    first_sealed_ = watch_.sealed();
    first_position_ = watch_.Position();
    first_l0_files_ = watch_.L0Files();
    first_debt_ = Debt();
    execution_.AwaitOtherArms();
    execution_.BeginMeasuring(phase);
    meter_.CountJobsFromHere();
    began_ = Clock::Now();
  }

  SteadyOutcome RunCycles(Nanos deadline) {
    // A profile must not hold the skipping, and so has only the start of a paced writer's cycle.
    const bool in_real_time = order_.profile_stretch && skipper_->may_skip();
    if (in_real_time) {
      skipper_.emplace(execution_, watch_, false);
      deadline = Clock::Now() + 3 * kShortestTrial;
    }
    BeginMeasuring(skipper_->may_skip() ? Phase::kSampled : Phase::kMeasured);
    const auto span = static_cast<double>(order_.span_bytes);
    const double memtables = span / watch_.cycle().memtable_bytes;
    // Not a whole number for each memtable, so that windows meet it at every fill.
    skipper_->BeginSampling(span / std::clamp(2.62 * memtables, 10.47, 41.9), order_.phase);
    bool whole = false;
    for (int spare_cycles = 0; !whole;) {
      const std::optional<bool> cycle_ended = NextMemtable(deadline);
      if (!cycle_ended) break;
      if (cycles_ == first_cycle_ || watch_.sealed() - first_sealed_ < 0.99 * memtables ||
          Clock::Now() - began_ < kShortestTrial)
        continue;
      // One that began in the middle of a cycle ends there too, unless L0 never looks the same.
      whole = from_idle_
                  ? watch_.L0Files() == first_l0_files_ || (*cycle_ended && ++spare_cycles > 2)
                  : *cycle_ended;
    }
    execution_.Stop();
    SteadyOutcome outcome{meter_.Read(cycles_ - first_cycle_), skipper_->Estimate()};
    outcome.evidence.skipped_seconds = skipper_->SkippedSeconds();
    outcome.evidence.debt_growth = DebtGrowth();
    if (!whole) RanOutOfTime(outcome.evidence);
    return outcome;
  }

  SteadyOutcome RunAsTold() {
    execution_.Stop();
    execution_.Prepare(Length::kAsFlagsSay);
    BeginMeasuring(Phase::kMeasured);
    execution_.Go();
    for (int64_t sealed = watch_.sealed(); execution_.Pass(ToNanos(0.05));) {
      if (std::exchange(sealed, watch_.sealed()) != watch_.sealed()) watch_.Cycles();
    }
    SteadyEvidence evidence = meter_.Read(watch_.Cycles() - first_cycle_);
    if (evidence.cycles > 0 && ShareOfCycle() >= 1) return {evidence};
    const double needed = SecondsForCycle(execution_.Measured().seconds);
    evidence.reached = false;
    evidence.reason = "the duration or count that was given ends before one compaction cycle does";
    evidence.seconds_needed = needed;
    evidence.remedy =
        fmt::format("Leave it out, give a duration of {} or more, or use --regime settled.",
                    FormatSeconds(needed));
    return {evidence};
  }

  double Debt() const {
    return execution_.store().IntProperty("rocksdb.estimate-pending-compaction-bytes");
  }

  double DebtGrowth() const {
    const double position = watch_.Position();
    if (position - skipper_->idle_position() <= watch_.cycle().bytes) return 0;
    return (Debt() - first_debt_) / std::max(1.0, position - first_position_);
  }

  double ShareOfCycle() const {
    return (watch_.Position() - first_position_) / watch_.cycle().bytes;
  }

  // With a margin, since it may begin anywhere in one.
  double SecondsForCycle(double seconds_taken) const {
    return 1.5 * seconds_taken / std::clamp(ShareOfCycle(), 1e-3, 0.75);
  }

  void RanOutOfTime(SteadyEvidence& evidence) const {
    evidence.reached = false;
    evidence.reason = "the budget left no time for a whole compaction cycle";
    evidence.seconds_needed =
        kFewestTrialsForInterval * SecondsForCycle(ToSeconds(execution_.elapsed()));
    evidence.remedy = "Raise --budget, name fewer steps, or use --regime settled.";
  }

  static constexpr int kFewestTrialsForInterval = 3;

  Execution& execution_;
  const Order& order_;
  CycleWatch watch_;
  EvidenceMeter meter_;
  std::optional<Skipper> skipper_;
  int64_t cycles_ = 0;
  bool from_idle_ = false;
  int64_t first_cycle_ = 0, first_sealed_ = 0, first_l0_files_ = 0;
  double first_position_ = 0, first_debt_ = 0;
  Nanos began_ = 0;
};

}  // namespace

SteadyOutcome MeasureCycles(Execution& execution, const Order& order, Turns& turns) {
  return CyclesTrial(execution, order).Run(turns);
}

}  // namespace rocksbench::driver
