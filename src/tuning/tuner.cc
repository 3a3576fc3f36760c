#include "tuning/tuner.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/files.h"
#include "base/json.h"
#include "base/units.h"
#include "records/conclusion.h"

namespace rocksbench {
namespace {

constexpr const char* kSearchFolder = "search";
constexpr const char* kRaceFile = "race.json";

// All that a resumed run needs to know.
struct RaceLog {
  std::vector<RaceTrial> trials;
  std::vector<BestSoFar> progress;
  ROCKSBENCH_FIELDS(trials, progress)
};

RaceRules RulesFor(const Plan& baseline, const Field& field, const Scoring& scoring) {
  RaceRules rules{.factors = field.factors(),
                  .guards = scoring.guards(),
                  .budget_seconds = baseline.effort.budget_seconds,
                  .threshold = baseline.manifest.threshold,
                  .precision = baseline.effort.precision,
                  .confirming_trials = baseline.effort.trials,
                  .trial_seconds = 0,
                  .tree_seconds = 0};
  for (const Case& subject : baseline.cases) rules.trial_seconds += subject.Seconds();
  for (const RecipePtr& recipe : baseline.recipes)
    rules.tree_seconds += recipe->maker.assessment.seconds;
  return rules;
}

}  // namespace

Tuner::Tuner(const Plan& baseline, Field& field, const Scoring& scoring, Lab& lab,
             ResultFolder& folder, LabObserver& progress, double seconds_spent)
    : baseline_(baseline),
      field_(field),
      scoring_(scoring),
      lab_(lab),
      folder_(folder),
      search_(folder.path() / kSearchFolder, baseline.manifest, /*resume=*/true),
      progress_(progress),
      race_(RulesFor(baseline, field, scoring),
            [&field](const Candidate& candidate) { return !field.Enter(candidate).refusal; }),
      tuning_{.memory_bytes = static_cast<int64_t>(field.memory_bytes()),
              .searched = field.Searched()},
      unseen_seconds_(seconds_spent + lab.Spent(folder) - lab.Spent(search_)),
      recorded_seconds_(lab.Spent(folder)),
      announced_(field.factors().size()) {}

void Tuner::Resume() {
  const std::filesystem::path path = search_.path() / kRaceFile;
  if (!exists(path)) return;
  try {
    const auto log = Json::parse(FileText(path)).get<RaceLog>();
    const auto fits = [&](const Runner& runner) {
      return std::ranges::equal(runner.candidate, field_.factors(),
                                [](int64_t value, const Factor& factor) {
                                  return value >= 0 && value <= factor.values;
                                }) &&
             (runner.figures.empty() || runner.figures.size() == scoring_.guards().size() + 1);
    };
    for (const RaceTrial& trial : log.trials) {
      if (trial.runners.empty() || trial.runners[0].figures.empty() ||
          !std::ranges::all_of(trial.runners, fits))
        throw InputError("{} is of another search. Name a new folder with --out.", path.string());
      race_.Add(trial);
    }
    tuning_.progress = log.progress;
  } catch (const Json::exception& error) {
    throw InputError("{} is broken ({}). Name a new folder with --out.", path.string(),
                     error.what());
  }
}

int64_t Tuner::Run() {
  search_.Begin();
  Resume();
  if (const double least = race_.LeastSeconds();
      race_.trials().empty() && least > baseline_.effort.budget_seconds) {
    progress_.Say(fmt::format(
        "This workload's compaction cycles are long. Trying one candidate takes about {}, which "
        "is more than the budget; a search needs a --budget of several times that.",
        FormatSeconds(least)));
  }
  BeginTrial(unseen_seconds_ + lab_.Spent(search_));
  lab_.Run(baseline_, *this, search_);
  confirming_ = true;
  lab_.Run(baseline_, *this, folder_);
  return tuning_.outcome == TuningOutcome::kFailed ? 1 : 0;
}

void Tuner::BeginTrial(double seconds) {
  heat_ = tuning_.reason.empty() ? race_.Next(seconds) : std::nullopt;
  began_ = seconds;
  cases_done_ = 0;
  measured_.clear();
  tuning_.finished = !heat_;
  const Candidate& best = race_.finalist();
  const double estimate = scoring_.RatioOf(race_.scores().Mean(best));
  if (heat_ && heat_->stage != Stage::kConfirmation)
    tuning_.progress.push_back({seconds, estimate});
  Conclude();
  if (std::exchange(announced_, best) != best) {
    progress_.Say(fmt::format("Best so far, at about {:.2f} times the baseline's {}: {}", estimate,
                              FindMetric(baseline_.manifest.metric).label,
                              field_.Enter(best).name));
  }
  if (!heat_) return;
  plan_ = &field_.PlanFor(heat_->runners, heat_->stage == Stage::kScreening);
  FreeDisk(*plan_);
}

void Tuner::FreeDisk(const Plan& plan) {
  std::erase_if(
      tasks_, [&](const auto& entry) { return !std::ranges::contains(heat_->held, entry.first); });
  for (size_t arm = 0; arm < heat_->runners.size(); ++arm) {
    std::vector<const Task*>& tasks = tasks_[heat_->runners[arm]];
    // With --from-db, what is done to the baseline's tree depends on its heat, so it may have two.
    std::erase_if(tasks, [&](const Task* task) {
      return arm > 0 || task->invocation.regime != plan.manifest.regime;
    });
    for (const Case& subject : plan.cases) tasks.push_back(&subject.tasks[arm]);
  }
  std::vector<const Task*> wanted;
  for (const auto& [candidate, tasks] : tasks_)
    wanted.insert(wanted.end(), tasks.begin(), tasks.end());
  lab_.KeepOnly(wanted);
}

void Tuner::EndTrial(double seconds) {
  RaceTrial trial{.stage = heat_->stage, .new_trees = heat_->new_trees};
  for (const Candidate& candidate : heat_->runners) {
    const std::vector<Measurement>& own = measured_[field_.Enter(candidate).name];
    trial.runners.push_back(scoring_.Score(candidate, own));
    for (const Measurement& measurement : own) trial.trial_seconds += measurement.wall_seconds;
  }
  trial.tree_seconds = std::max(0.0, seconds - began_ - trial.trial_seconds);
  if (!confirming_) folder_.Append(Overhead{"search", seconds - recorded_seconds_});
  recorded_seconds_ = seconds;
  // Such a trial is not kept, so that a resumed run tries it again.
  const Runner& needed =
      trial.runners[confirming_ && trial.runners[0].failure.empty() ? trial.runners.size() - 1 : 0];
  if (!needed.failure.empty()) {
    tuning_.reason =
        fmt::format("The {} failed: {}",
                    &needed == &trial.runners[0] ? "baseline" : "best candidate", needed.failure);
    return;
  }
  race_.Add(trial);
  ReplaceFile(search_.path() / kRaceFile, Dump(RaceLog{race_.trials(), tuning_.progress}) + '\n');
}

std::optional<TrialRequest> Tuner::Next(double lab_seconds) {
  const double seconds = unseen_seconds_ + lab_seconds;
  if (heat_ && cases_done_ == plan_->cases.size()) {
    EndTrial(seconds);
    BeginTrial(seconds);
  }
  if (!heat_ || (heat_->stage == Stage::kConfirmation) != confirming_) return {};
  TrialRequest request{&plan_->cases[cases_done_], std::ssize(race_.trials()),
                       std::vector<size_t>(heat_->runners.size())};
  // The first to start runs measurably slower.
  std::iota(request.tasks.begin(), request.tasks.end(), 0);
  std::ranges::rotate(request.tasks,
                      request.tasks.begin() + request.number % std::ssize(request.tasks));
  request.ageing_seconds = heat_->ageing_seconds;
  request.cycle_seconds = heat_->cycle_seconds;
  return request;
}

void Tuner::Add(const TrialRequest& /*trial*/, std::span<const Measurement> measurements) {
  for (const Measurement& measurement : measurements)
    measured_[measurement.arm].push_back(measurement);
  ++cases_done_;
}

Outlook Tuner::Look(double lab_seconds) const {
  Outlook outlook{baseline_.effort.budget_seconds - unseen_seconds_ - lab_seconds};
  if (heat_) {
    outlook.standing = fmt::format("{} (best so far about {:.2f}x)", WordOf(heat_->stage),
                                   scoring_.RatioOf(race_.scores().Mean(race_.finalist())));
  }
  return outlook;
}

std::vector<TriedCandidate> Tuner::Candidates() {
  std::map<Candidate, TriedCandidate> tried;
  for (const RaceTrial& trial : race_.trials()) {
    for (const Runner& runner : std::span(trial.runners).subspan(1)) {
      TriedCandidate& entry = tried[runner.candidate];
      entry.trials += trial.stage == Stage::kSearch || trial.stage == Stage::kTakingBack ? 1 : 0;
      if (!runner.failure.empty()) entry.remark = "dropped out: " + runner.failure;
    }
  }
  std::multimap<double, TriedCandidate, std::greater<>> ranked;
  for (auto& [candidate, entry] : tried) {
    const double gain = race_.scores().Mean(candidate);
    const bool dropped = !entry.remark.empty();
    entry.name = field_.NameOf(candidate);
    entry.estimate = scoring_.RatioOf(gain);
    if (!dropped && !race_.SeemsWithinGuards(candidate)) entry.remark = "near or past a limit";
    ranked.emplace(dropped ? -HUGE_VAL : gain, entry);
  }
  std::vector<TriedCandidate> candidates;
  candidates.reserve(ranked.size());
  for (const auto& [gain, entry] : ranked) candidates.push_back(entry);
  return candidates;
}

std::vector<std::string> Tuner::LeftOut() const {
  std::vector<std::string> lines = field_.left_out();
  for (const auto& [index, factor] : std::views::enumerate(field_.factors())) {
    Candidate single(field_.factors().size());
    for (single[index] = 1; single[index] <= factor.values; ++single[index]) {
      if (!race_.IsTooLong(single)) continue;
      lines.push_back(field_.NameOf(single) + ": its compaction cycles need a larger --budget.");
    }
  }
  return lines;
}

void Tuner::Conclude() {
  const Candidate& finalist = race_.finalist();
  const Entrant& entrant = field_.Enter(finalist);
  const Confirmation confirmed = race_.Confirmed();
  const bool changed = ChangesIn(finalist) > 0;
  const bool enough = confirmed.gain.samples >= (tuning_.finished ? 1 : kFewestTrials);
  using enum TuningOutcome;
  tuning_.outcome = !tuning_.reason.empty()    ? kFailed
                    : !enough                  ? kUnconfirmed
                    : !changed                 ? kNothingBetter
                    : !confirmed.within_guards ? kBreaksLimit
                    : confirmed.better         ? kRecommended
                    : tuning_.finished         ? kNotSurelyBetter
                                               : kUnconfirmed;
  tuning_.arm = entrant.name;
  tuning_.changes = field_.ChangesOf(finalist);
  tuning_.code = field_.CodeOf(finalist);
  tuning_.confirming_trials = confirmed.gain.samples;
  tuning_.confirmation.reset();
  if (changed && confirmed.gain.mean)
    tuning_.confirmation = scoring_.Describe(entrant.flags, confirmed.gain);
  tuning_.limits = confirmed.gain.mean ? scoring_.Describe(confirmed) : std::vector<CheckedLimit>();
  tuning_.candidates = Candidates();
  tuning_.left_out = LeftOut();

  // A change's share is what taking it back would lose.
  std::vector<double> losses;
  for (size_t factor = 0; factor < finalist.size(); ++factor) {
    Candidate without = finalist;
    if (std::exchange(without[factor], 0) == 0) continue;
    losses.push_back(std::max(0.0, race_.scores().Mean(finalist) - race_.scores().Mean(without)));
  }
  const double total = std::accumulate(losses.begin(), losses.end(), 0.0);
  for (size_t change = 0; change < losses.size(); ++change)
    tuning_.changes[change].share = total > 0 ? losses[change] / total : 0;

  ReplaceFile(folder_.path() / kTunedOptionsFile,
              field_.OptionsFileOf(tuning_.outcome == kRecommended ? finalist
                                                                   : Candidate(finalist.size())));
  folder_.Store({tuning_});
}

}  // namespace rocksbench
