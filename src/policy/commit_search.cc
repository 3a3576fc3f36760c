#include "policy/commit_search.h"

#include <cmath>
#include <deque>
#include <functional>

#include "analysis/anytime_interval.h"
#include "base/error.h"
#include "plan/plan.h"

namespace rocksbench {
namespace {

// Without a budget, each build earns time for trials, and what one stage saves goes to the next
// that is in doubt. Such a stage has its fewest trials however long they take.
constexpr double kSecondsForEachBuild = 115;
constexpr double kLongestStageSeconds = 240;
constexpr int64_t kStageTrials = 20;
// Of a budget. A confirmation has up to four arms, and its figure is the one that is reported.
constexpr double kConfirmingShare = 2;
// A change just over the threshold is often measured just under it.
constexpr double kNearThreshold = 0.75;

// The logarithm of a ratio, with an interval.
struct Gap {
  double mean = 0;
  double half_width = HUGE_VAL;
  double deviation = 0;
  int64_t trials = 0;

  double size() const { return std::abs(mean); }
  bool certain() const { return size() > half_width; }
  bool Along(const Gap& other) const { return mean * other.mean > 0; }
  // The logarithm of how much likelier the trials are under a change of this size than under none.
  double Evidence(double change) const {
    constexpr int64_t kTrialsToKnowSpread = 10;
    if (trials < kTrialsToKnowSpread) return 0;
    return trials * change * (size() - change / 2) / (deviation * deviation);
  }
  Real Bound(int side) const {
    return std::isfinite(half_width) ? std::exp(mean + side * half_width) : Real();
  }
};

// Paired trials of a few builds.
struct Stage {
  std::vector<size_t> positions;
  double error_rate = kErrorRate;         // Of each interval, over all the looks at it.
  std::vector<std::vector<double>> logs;  // By trial, then by arm.
  bool ran_out = false;                   // It ended by its length, and not by its results.
  bool fixed = false;                     // It could not have ended sooner.
  std::optional<std::string> failure;     // Of the build on probation.

  // The mean of a weighted sum of the arms.
  Gap Contrast(const std::map<size_t, double>& weights) const {
    std::vector<double> sums(logs.size());
    for (const auto& [position, weight] : weights) {
      const size_t arm = std::ranges::find(positions, position) - positions.begin();
      for (size_t trial = 0; trial < logs.size(); ++trial) sums[trial] += weight * logs[trial][arm];
    }
    const Estimate estimate = EstimateMean(sums);
    if (!estimate.deviation) return {estimate.mean.value_or(0)};
    // Half of the error goes to the chances to stop early, and half to the last look.
    const double rate = fixed ? error_rate : error_rate / 2;
    return {*estimate.mean,
            ran_out ? HalfWidth(*estimate.deviation, estimate.samples, rate)
                    : AnytimeHalfWidth(*estimate.deviation, estimate.samples, rate),
            *estimate.deviation, estimate.samples};
  }
  Gap Between(size_t from, size_t to) const { return Contrast({{from, -1}, {to, 1}}); }
};

struct Stretch {
  size_t from = 0, to = 0;
  Gap gap;
  bool aside = false;  // The other half of its stretch showed more.
};

class CommitSearch {
 public:
  CommitSearch(const CommitLine& line, const Effort& effort, double threshold, Bisection start,
               CommitBench& bench)
      : line_(line),
        effort_(effort),
        threshold_(std::log1p(threshold)),
        bench_(bench),
        found_(std::move(start)) {}

  Bisection Run() {
    CompareEnds();
    while (!open_.empty() && !OutOfBudget()) {
      // Those aside come last, when the most is known of the luck that may have made them.
      std::iter_swap(open_.begin(), std::ranges::min_element(open_, {}, &Stretch::aside));
      Record();
      Narrow(open_.front());
      open_.pop_front();
    }
    const double error_rate = kErrorRate / std::max<size_t>(1, suspects_.size());
    // These were left time, and may use it even if the splitting has run over.
    for (; !suspects_.empty(); suspects_.pop_front()) {
      Record();
      Confirm(suspects_.front(), error_rate);
    }
    found_.finished = open_.empty();
    return Record();
  }

 private:
  struct Probe : ProbedCommit {
    std::string library;
    Gap level;
  };

  const std::string& HashAt(size_t position) const { return line_.commits[position].hash; }
  bool OutOfBudget() const { return effort_.budget_is_strict && spent_ >= effort_.budget_seconds; }

  Probe& Build(size_t position) {
    CommitBuild build = bench_.Build(position);
    return probes_[position] = {{.commit = HashAt(position),
                                 .subject = line_.commits[position].subject,
                                 .position = static_cast<int64_t>(position),
                                 .failure = std::move(build.failure)},
                                std::move(build.library)};
  }

  void SetLevel(size_t position, const Gap& level) {
    Probe& probe = probes_.at(position);
    probe.level = level;
    probe.ratio = std::exp(level.mean);
    if (level.half_width == 0 && level.mean == 0) return;
    probe.ratio_low = level.Bound(-1);
    probe.ratio_high = level.Bound(1);
  }

  // True if the two run the same code, and so need no trial.
  bool Inherit(size_t position, size_t twin) {
    if (probes_.at(position).library != probes_.at(twin).library) return false;
    probes_.at(position).same_as = HashAt(twin);
    SetLevel(position, probes_.at(twin).level);
    return true;
  }

  double SecondsFor(double share) const {
    if (!effort_.budget_is_strict) {
      const double saved = kSecondsForEachBuild * probes_.size() - spent_;
      // Each change that is being followed must still be confirmed.
      const double changes = open_.size() + suspects_.size();
      return std::min(kLongestStageSeconds, open_.empty() ? saved / std::max(1.0, changes)
                                                          : saved - kSecondsForEachBuild * changes);
    }
    double shares = kConfirmingShare * suspects_.size();
    if (found_.ends != EndsVerdict::kDifferent)
      shares += 1 + Halvings(line_.last()) + kConfirmingShare;
    for (const Stretch& stretch : open_)
      shares += Halvings(stretch.to - stretch.from) + kConfirmingShare;
    return share / shares * (effort_.budget_seconds - spent_);
  }

  // Runs trials until `decided` or the stage's end. Only the build on probation may keep failing.
  void Measure(const std::string& name, Stage& stage, double share, std::optional<size_t> probation,
               const std::function<bool()>& decided) {
    constexpr int kFailuresBeforeGivingUp = 2;
    const double end = spent_ + SecondsFor(share);
    const int64_t fewest = effort_.budget_is_strict ? kFewestTrials : kStageTrials;
    stage.fixed = effort_.trials.has_value();
    for (int failures = 0; !stage.ran_out;) {
      const CommitTrial trial = bench_.Try(name, stage.positions);
      spent_ += trial.seconds;
      if (const auto failed = std::ranges::find(trial.values, Real());
          failed != trial.values.end()) {
        if (++failures < kFailuresBeforeGivingUp) continue;
        const size_t position = stage.positions[failed - trial.values.begin()];
        if (position != probation || std::ranges::count(trial.values, Real()) > 1)
          throw RunError("{} cannot be measured: {}", ShortHash(HashAt(position)), trial.error);
        stage.failure = "it fails when it runs: " + trial.error;
        return;
      }
      failures = 0;
      std::vector<double>& logs = stage.logs.emplace_back();
      for (const Real& value : trial.values) logs.push_back(std::log(*value));
      if (!stage.fixed && decided()) return;
      const int64_t trials = std::ssize(stage.logs);
      stage.ran_out =
          trials >= effort_.trials.value_or(kMostTrials) ||
          (trials >= fewest && spent_ >= end && (!stage.fixed || effort_.budget_is_strict));
    }
  }

  bool IsSmall(const Gap& gap) const { return gap.size() + gap.half_width < threshold_; }
  bool IsDecided(const Gap& gap) const {
    return IsSmall(gap) || (gap.certain() && gap.size() >= threshold_);
  }
  bool Matters(const Gap& gap) const {
    return gap.certain() && gap.size() >= kNearThreshold * threshold_ && !IsSmall(gap);
  }

  // Whether builds that should be alike, as the lesser halves are, lie too far apart for this gap
  // to say anything of the code.
  bool WithinLuck(const Stretch& stretch) const {
    constexpr double kDeviations = 3, kLargestCounted = 1.25;
    double variance = 0, halves = 0;
    for (const Stretch& half : lesser_halves_) {
      if (half.from <= stretch.from && stretch.to <= half.to) continue;
      // Some of them hold real changes, which must not hide each other.
      variance += std::pow(std::min(half.gap.size(), kLargestCounted * threshold_), 2) -
                  std::pow(half.gap.deviation, 2) / half.gap.trials;
      ++halves;
    }
    return variance > 0 && stretch.gap.size() < kDeviations * std::sqrt(variance / halves);
  }

  void Follow(const Stretch& stretch) {
    (stretch.to - stretch.from == 1 ? suspects_ : open_).push_back(stretch);
  }

  void CompareEnds() {
    const size_t bad = line_.last();
    for (const size_t end : {size_t{0}, bad}) {
      if (const auto& failure = Build(end).failure)
        throw RunError("{} cannot be an end of the search: {}", ShortHash(HashAt(end)), *failure);
    }
    SetLevel(0, {0, 0});
    if (Inherit(bad, 0)) {
      found_.ends = EndsVerdict::kSame;
      return;
    }
    Record();
    Stage stage{{0, bad}};
    Measure(kEndsStage, stage, 1, {}, [&] {
      // All that is found later is set against this figure, so it is worth a few more trials.
      const Gap gap = stage.Between(0, bad);
      return IsDecided(gap) && (IsSmall(gap) || gap.half_width < gap.size() / 2);
    });
    const Gap gap = stage.Between(0, bad);
    SetLevel(bad, gap);
    probes_.at(bad).trials = std::ssize(stage.logs);
    if (IsSmall(gap)) found_.ends = EndsVerdict::kSame;
    if (!Matters(gap)) return;
    found_.ends = EndsVerdict::kDifferent;
    Follow({0, bad, gap});
  }

  // The middle of the longest run that has not failed, or a kept build near it.
  std::optional<size_t> NextProbe(const Stretch& stretch) const {
    size_t from = stretch.from, to = from;
    for (auto at = probes_.find(stretch.from); at->first != stretch.to; ++at) {
      const size_t next = std::next(at)->first;
      if (next - at->first > to - from) std::tie(from, to) = std::pair(at->first, next);
    }
    if (to - from < 2) return {};
    const size_t middle = (from + to) / 2;
    for (size_t away = 0; away <= (to - from) / 4; ++away) {
      for (const size_t position : {middle - away, middle + away}) {
        if (position > from && std::ranges::contains(found_.kept, HashAt(position)))
          return position;
      }
    }
    return middle;
  }

  // Replaces a stretch by those parts of it that differ.
  void Narrow(const Stretch& stretch) {
    const auto& [from, to, whole, aside] = stretch;
    if (aside && WithinLuck(stretch))
      return found_.ranges.push_back(RangeOf(stretch, Obstacle::kUnconfirmed));
    const std::optional<size_t> middle = NextProbe(stretch);
    if (!middle) return found_.ranges.push_back(RangeOf(stretch, Obstacle::kUnbuildable));
    if (Build(*middle).failure) return open_.push_back(stretch);
    if (Inherit(*middle, from)) return Follow({*middle, to, whole});
    if (Inherit(*middle, to)) return Follow({from, *middle, whole});
    Record();
    Split(stretch, *middle);
  }

  void Split(const Stretch& stretch, size_t middle) {
    const size_t from = stretch.from, to = stretch.to;
    Stage stage{{from, middle, to}, kErrorRate / Halvings(line_.last())};
    // Where noise keeps the intervals wide, Wald's test still tells a plain change from none.
    constexpr double kShareBeforeWald = 0.2;
    const double plain = 2 * kNearThreshold * threshold_, enough = -std::log(stage.error_rate);
    const double impatient = spent_ + kShareBeforeWald * SecondsFor(1);
    const auto is_clear = [&](const Gap& gap) {
      return IsDecided(gap) || (spent_ >= impatient && std::abs(gap.Evidence(plain)) >= enough);
    };
    Measure("probing " + ShortHash(HashAt(middle)), stage, 1, middle, [&] {
      return is_clear(stage.Between(from, middle)) && is_clear(stage.Between(middle, to));
    });
    Probe& probe = probes_.at(middle);
    probe.trials = std::ssize(stage.logs);
    probe.failure = stage.failure;
    if (stage.failure) return open_.push_back(stretch);

    // From here on the intervals only choose where to look, or are shown.
    stage.error_rate = kErrorRate;
    stage.ran_out = true;
    Stretch larger{from, middle, stage.Between(from, middle)};
    Stretch smaller{middle, to, stage.Between(middle, to)};
    if (smaller.gap.size() > larger.gap.size()) std::swap(larger, smaller);
    // The stretch is known to differ, so the half that shows the most of it needs no proof.
    const auto leads = [&](const Stretch& half) {
      return half.gap.Along(stretch.gap) && half.gap.size() >= threshold_ / 2;
    };
    const bool in_larger = Matters(larger.gap) || leads(larger);
    const bool in_smaller = Matters(smaller.gap) || (!in_larger && leads(smaller));
    lesser_halves_.push_back(smaller);
    larger.aside = !leads(larger);
    smaller.aside = in_larger;
    if (in_larger) Follow(larger);
    if (in_smaller) Follow(smaller);
    if (!in_larger && !in_smaller) {
      const Gap again = stage.Between(from, to);
      const bool held = again.certain() && again.Along(stretch.gap);
      found_.ranges.push_back(
          RangeOf({from, to, again}, held ? Obstacle::kSpread : Obstacle::kUnconfirmed));
    }
    // Placing it between both neighbours keeps errors from adding up along the search.
    const Gap own = stage.Contrast({{from, -0.5}, {middle, 1}, {to, -0.5}});
    const Gap &first = probes_.at(from).level, &last = probes_.at(to).level;
    SetLevel(middle, {(first.mean + last.mean) / 2 + own.mean,
                      std::hypot((first.half_width + last.half_width) / 2, own.half_width)});
  }

  // The nearest build on that side with other code, or else this one.
  size_t Neighbour(size_t position, bool later) const {
    std::optional<size_t> nearest;
    for (const auto& [other, probe] : probes_) {
      if (probe.failure || probe.library == probes_.at(position).library) continue;
      if (later ? other > position && !nearest : other < position) nearest = other;
    }
    return nearest.value_or(position);
  }

  // Where the linker put each function is worth a percent or two, and lasts for a whole build. A
  // real change also shows between the builds on either side, which have other luck.
  void Confirm(const Stretch& suspect, double error_rate) {
    constexpr double kBeyondLuck = 0.1;
    const size_t from = suspect.from, to = suspect.to;
    const size_t before = Neighbour(from, false), after = Neighbour(to, true);
    const size_t commit = line_.Newer(from), parent = line_.Older(from);
    const std::set<size_t> positions = {before, from, to, after};
    Stage stage{{positions.begin(), positions.end()}, error_rate};
    Measure(ConfirmingStage(HashAt(commit)), stage, kConfirmingShare, {}, [&] {
      const Gap gap = stage.Between(from, to);
      return IsDecided(gap) && gap.half_width <= std::max(effort_.precision, gap.size() / 10);
    });
    const Gap gap = stage.Between(from, to), wider = stage.Between(before, after);
    const bool lasts = (wider.Along(gap) &&
                        wider.size() >= std::max(kNearThreshold * threshold_, gap.size() / 2)) ||
                       gap.size() - gap.half_width > kBeyondLuck;
    if (!Matters(gap) || !gap.Along(suspect.gap) || !lasts || WithinLuck({from, to, gap}))
      return found_.ranges.push_back(RangeOf({from, to, gap}, Obstacle::kUnconfirmed));

    const Gap own = stage.Between(parent, commit);
    found_.culprits.push_back(
        {.commit = HashAt(commit),
         .subject = line_.commits[commit].subject,
         .ratio = std::exp(own.mean),
         .ratio_low = *own.Bound(-1),
         .ratio_high = *own.Bound(1),
         .trials = std::ssize(stage.logs),
         .against = HashAt(parent),
         .neighbours_ratio =
             positions.size() > 2 ? std::exp(commit == to ? wider.mean : -wider.mean) : Real(),
         .only_in_good = commit == from});
  }

  SuspectRange RangeOf(const Stretch& stretch, Obstacle obstacle) const {
    SuspectRange range{.from = HashAt(stretch.from),
                       .to = HashAt(stretch.to),
                       .obstacle = obstacle,
                       .ratio = std::exp(stretch.gap.mean),
                       .ratio_low = stretch.gap.Bound(-1),
                       .ratio_high = stretch.gap.Bound(1)};
    for (size_t position = stretch.from; position < stretch.to; ++position)
      range.commits.push_back(HashAt(line_.Newer(position)));
    return range;
  }

  Bisection Record() {
    Bisection found = found_;
    for (const auto& [position, probe] : probes_) found.probes.push_back(probe);
    for (const std::deque<Stretch>* waiting : {&suspects_, &open_}) {
      for (const Stretch& stretch : *waiting)
        found.ranges.push_back(RangeOf(stretch, Obstacle::kUnsearched));
    }
    std::ranges::sort(found.culprits, {}, [&](const Culprit& culprit) {
      return std::ranges::find(found.probes, culprit.commit, &ProbedCommit::commit)->position;
    });
    bench_.Record(found);
    return found;
  }

  const CommitLine& line_;
  const Effort& effort_;
  double threshold_;  // As a logarithm.
  CommitBench& bench_;
  Bisection found_;
  std::map<size_t, Probe> probes_;
  std::deque<Stretch> open_;      // They differ, and wait to be split.
  std::deque<Stretch> suspects_;  // Single commits that wait to be confirmed.
  std::vector<Stretch> lesser_halves_;
  double spent_ = 0;
};

}  // namespace

std::string ConfirmingStage(const std::string& commit) { return "confirming " + ShortHash(commit); }

Bisection SearchCommits(const CommitLine& line, const Effort& effort, double threshold,
                        Bisection start, CommitBench& bench) {
  return CommitSearch(line, effort, threshold, std::move(start), bench).Run();
}

}  // namespace rocksbench
