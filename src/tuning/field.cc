#include "tuning/field.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "base/units.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

std::filesystem::path NewTemporaryFolder() {
  std::string path = std::filesystem::temp_directory_path() / "rocksbench-tune-XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    throw RunError("cannot make {}: {}. Set TMPDIR to another folder.", path, std::strerror(errno));
  return path;
}

bool LooksUpKeys(const Task& task) {
  const auto holds = [](const std::string& text, std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return text.contains(word); });
  };
  const Invocation& step = task.invocation;
  if (step.benchmark == "mixed" && step.flags.contains("mix"))
    return holds(step.flags.at("mix"), {"get", "update"});
  return !holds(step.benchmark, {"seek", "range", "scan", "readseq", "readreverse"});
}

// "16777216" is "16MiB".
std::string Shortened(const std::string& flag, const std::string& number) {
  const bool is_size = flag.ends_with("size") || flag.contains("bytes");
  if (!is_size || number.find_first_not_of("0123456789") != std::string::npos) return number;
  const int64_t bytes = std::stoll(number);
  for (const auto& [shift, unit] : {std::pair(30, "GiB"), {20, "MiB"}, {10, "KiB"}}) {
    if (bytes > 0 && bytes % (int64_t{1} << shift) == 0)
      return fmt::format("{}{}", bytes >> shift, unit);
  }
  return number;
}

std::string TellingOption(const std::string& flag, const std::vector<std::string>& changed,
                          const TextMap& options) {
  const auto rank = [&](std::string name) {
    const bool placeholder = options.contains(name) && options.at(name).starts_with('(');
    // The cache may only have made room.
    const bool aside = name.starts_with("cache.") && !flag.starts_with("cache_");
    std::ranges::replace(name, '.', '_');
    return name.ends_with(flag) ? 0 : placeholder || aside ? 2 : 1;
  };
  return *std::ranges::min_element(changed, {}, rank);
}

}  // namespace

Study BaselineStudy(Study study) {
  if (study.releases.size() > 1 || study.releases == std::vector<std::string>{"all"})
    throw InputError("tune searches the options of one release; name one with --release");
  StudyArm arm = study.arms.empty() ? StudyArm() : study.arms[0];
  arm.name = "baseline";
  if (!study.releases.empty()) arm.release = study.releases[0];
  study.overrides = Overlay(std::exchange(arm.flags, {}), study.overrides);
  study.arms = {arm};
  study.releases.clear();
  study.vary.clear();
  study.title.clear();
  return study;
}

Field::Field(Study study, const Plan& baseline, bool force_whole, DriverCatalog& catalog,
             const SearchSpace& space, const std::vector<Limit>& limits)
    : study_(std::move(study)),
      baseline_(baseline),
      planning_{baseline.manifest.machine, force_whole, baseline.source},
      catalog_(catalog),
      release_(baseline.manifest.arms[0].release),
      scratch_(NewTemporaryFolder()) {
  ReadBaseline();
  const Description& driver = catalog_.Describe(release_);
  const Formulas formulas(
      planning_.machine,
      baseline.source ? std::to_string(catalog_.SizeOf(release_, baseline.source->folder).bytes)
                      : driver.data_bytes,
      study_.variables, driver);
  data_bytes_ = std::stod(formulas.Resolve("data_bytes", "= data_bytes", flags_));
  const MemoryPlan own = MemoryOf(control_.opened.options, data_bytes_);
  own_bytes_ = own.memtables + own.block_cache + own.other_caches + own.indexes_and_filters;
  for (const Limit& limit : limits) {
    // A lower limit is met by what is measured, since a cache need not be full.
    if (limit.metric->figure == Figure::kPeakRssBytes)
      spare_bytes_ = std::max(0.0, limit.bound * (limit.relative ? own_bytes_ : 1) - own_bytes_);
  }
  for (const SearchedFlag& searched : space.flags) AddDimension(searched, space.built_in, formulas);
  if (dimensions_.empty())
    throw InputError("there is nothing to search. {}", fmt::join(left_out_, " "));
}

const FlagInfo& Field::FlagNamed(const std::string& name) const {
  return FindFlagInfo(catalog_.Describe(release_), name);
}

void Field::ReadBaseline() {
  flags_ = baseline_.cases[0].tasks[0].invocation.flags;
  for (const Case& subject : baseline_.cases) {
    for (const std::string& name : DifferingOptions(flags_, subject.tasks[0].invocation.flags)) {
      const FlagInfo& flag = FlagNamed(name);
      if (!flag.sets_option || !(flag.shapes_files || flag.needed_by_load)) continue;
      throw InputError(
          "{} differs between {} and {}, but tune starts from one set of options. Give it one "
          "value with --set, or tune each by itself.",
          name, baseline_.cases[0].Name(), subject.Name());
    }
  }
  std::erase_if(flags_, [&](const auto& flag) {
    const FlagRole role = FlagNamed(flag.first).role;
    return role == FlagRole::kLength || role == FlagRole::kLogFolder;
  });
  const auto flag_for = [&](FlagRole role) {
    return std::ranges::find(catalog_.Describe(release_).flags, role, &FlagInfo::role)->name;
  };
  cache_flag_ = flag_for(FlagRole::kCacheSize);
  const std::string file_flag = flag_for(FlagRole::kOptionsFile);
  if (baseline_.source) flags_.try_emplace(file_flag, baseline_.source->options_file);
  control_ = {"baseline", {}, Open({})};
  own_file_ = control_.opened.file;
  if (!flags_.contains(file_flag) || flags_[file_flag].empty()) return;
  // What --set lays over the user's file was measured too, so the tuned file must hold it.
  TextMap bare = flags_;
  std::erase_if(bare, [&](const auto& flag) {
    return flag.first != file_flag && flag.first != cache_flag_ &&
           FlagNamed(flag.first).sets_option;
  });
  own_file_ = PatchOptionsFile(FileText(flags_[file_flag]),
                               OpenWith(catalog_.DriverOf(release_), bare, scratch_.path()).file,
                               control_.opened.file);
}

OpenedOptions Field::Open(const TextMap& flags) const {
  return OpenWith(catalog_.DriverOf(release_), Overlay(flags_, flags), scratch_.path());
}

bool Field::Does(const std::string& need) const {
  return std::ranges::any_of(baseline_.cases, [&](const Case& subject) {
    const Task& task = subject.tasks[0];
    const Assessment& step = task.assessment;
    if (need == "writes")
      return step.steady ? step.steady->writing != Writing::kNone : !step.only_reads;
    return FindBenchmarkInfo(catalog_.Describe(release_), task.invocation.benchmark).reads &&
           (need == "reads" || LooksUpKeys(task));
  });
}

void Field::AddDimension(const SearchedFlag& searched, bool built_in, const Formulas& formulas) {
  if (const FlagInfo& flag = FlagNamed(searched.flag); !flag.sets_option || flag.managed) {
    throw InputError(
        "{} is none of RocksDB's options, so it cannot be searched. Describe the workload with "
        "--set or --across.",
        searched.flag);
  }
  for (const std::string& need : searched.needs) {
    if (Does(need)) continue;
    left_out_.push_back(fmt::format("{}: the workload has no {}.", searched.flag, need));
    return;
  }
  // Formulas see the options in effect, wherever they came from.
  TextMap known = flags_;
  for (const auto& [name, value] : control_.opened.options)
    known[name.starts_with("table.") ? name.substr(name.find('.') + 1) : name] = value;
  known[cache_flag_] = known.contains("cache.capacity") ? known["cache.capacity"] : "0";

  Dimension dimension{searched.flag};
  Factor factor{.screened = searched.screen && study_.regime == Regime::kSteady};
  std::vector<TextMap> seen = {control_.opened.options};
  std::string why_none = "the baseline has its values already";
  for (const std::string& text : searched.values) {
    Move move{formulas.Resolve(searched.flag, text, known)};
    if (text.starts_with('=')) move.value = Shortened(searched.flag, move.value);
    move.flags = Overlay(searched.with, {{searched.flag, move.value}});
    const Entrant entrant = EntrantWith(searched.flag + "=" + move.value, move.flags);
    std::optional<std::string> refusal = entrant.refusal;
    try {
      if (!refusal && std::ranges::contains(seen, entrant.opened.options)) continue;
      if (!refusal) {
        const Plan plan = MakeHeatPlan({&control_, &entrant}, false);
        std::array<double, 2> seconds{};
        for (const Case& subject : plan.cases) {
          factor.shapes_tree |= subject.tasks[0].start != subject.tasks[1].start;
          for (size_t arm = 0; arm < seconds.size(); ++arm) {
            const auto& steady = subject.tasks[arm].assessment.steady;
            seconds[arm] += steady ? steady->trial_seconds : 1;
          }
        }
        factor.lengths[std::ssize(dimension.moves) + 1] = seconds[1] / seconds[0];
      }
    } catch (const InputError& error) {
      refusal = error.what();
    }
    if (refusal) {
      why_none = *refusal;
      if (why_none.ends_with('.')) why_none.pop_back();
      if (!built_in) left_out_.push_back(fmt::format("{}: {}.", entrant.name, why_none));
      continue;
    }
    seen.push_back(entrant.opened.options);
    move.option = TellingOption(searched.flag, DifferingOptions(seen[0], seen.back()), seen.back());
    dimension.moves.push_back(std::move(move));
  }
  factor.values = std::ssize(dimension.moves);
  if (factor.values > 0) {
    dimensions_.push_back(std::move(dimension));
    factors_.push_back(factor);
  } else if (built_in || left_out_.empty() || !left_out_.back().starts_with(searched.flag + "=")) {
    left_out_.push_back(fmt::format("{}: {}.", searched.flag, why_none));
  }
}

// The block cache pays for whatever else grows, and gets what memtables give up. Indexes and
// filters are only estimated, so nothing is credited for them.
Entrant Field::EntrantWith(std::string name, TextMap flags) const {
  constexpr double kLeastCacheShare = 0.25, kWorthwhileGrowth = 0.1;
  Entrant entrant{std::move(name), std::move(flags)};
  try {
    entrant.opened = Open(entrant.flags);
    const MemoryPlan before = MemoryOf(control_.opened.options, data_bytes_);
    const MemoryPlan after = MemoryOf(entrant.opened.options, data_bytes_);
    const double freed = before.memtables - after.memtables + before.other_caches -
                         after.other_caches -
                         std::max(0.0, after.indexes_and_filters - before.indexes_and_filters);
    const double room = before.block_cache + freed + spare_bytes_;
    const bool fixed = entrant.flags.contains(cache_flag_) || before.block_cache == 0;
    if (room < (fixed ? after.block_cache : kLeastCacheShare * before.block_cache)) {
      throw InputError(
          "it takes more than the {} of memory that is allowed; --limit memory=2x allows twice the "
          "baseline's",
          FormatBytes(memory_bytes()));
    }
    const bool grows = freed >= kWorthwhileGrowth * before.block_cache && Does("reads");
    if (fixed || !(grows || room < before.block_cache)) return entrant;
    const double cache = std::min(room, before.block_cache + std::max(0.0, freed));
    const double grain = cache >= 0x1p26 ? 0x1p20 : 0x1p10;
    const std::string size =
        Shortened(cache_flag_, std::to_string(std::llround(std::floor(cache / grain) * grain)));
    entrant.flags[cache_flag_] = size;
    entrant.opened = Open(entrant.flags);
  } catch (const InputError& error) {
    entrant.refusal = error.what();
  }
  return entrant;
}

std::string Field::NameOf(const Candidate& candidate) const {
  std::vector<std::string> words;
  for (size_t factor = 0; factor < candidate.size(); ++factor) {
    const Dimension& dimension = dimensions_[factor];
    if (candidate[factor] > 0)
      words.push_back(dimension.flag + "=" + dimension.moves[candidate[factor] - 1].value);
  }
  return fmt::to_string(fmt::join(words, " "));
}

const Entrant& Field::Enter(const Candidate& candidate) {
  if (ChangesIn(candidate) == 0) return control_;
  if (const auto known = entrants_.find(candidate); known != entrants_.end()) return known->second;
  TextMap flags;
  for (size_t factor = 0; factor < candidate.size(); ++factor) {
    if (candidate[factor] > 0)
      flags = Overlay(flags, dimensions_[factor].moves[candidate[factor] - 1].flags);
  }
  return entrants_[candidate] = EntrantWith(NameOf(candidate), flags);
}

Plan Field::MakeHeatPlan(const std::vector<const Entrant*>& entrants, bool screening) const {
  Study study = study_;
  if (screening) study.regime = Regime::kSettled;
  study.arms.assign(entrants.size(), study_.arms[0]);
  for (size_t arm = 0; arm < entrants.size(); ++arm) {
    study.arms[arm].name = entrants[arm]->name;
    study.arms[arm].flags = entrants[arm]->flags;
    study.arms[arm].optional = false;
  }
  Plan plan = MakePlan(study, catalog_, planning_);
  for (Case& subject : plan.cases) {
    if (screening) subject.condition = CaseName("screening", subject.condition);
  }
  return plan;
}

const Plan& Field::PlanFor(const std::vector<Candidate>& runners, bool screening) {
  const auto key = std::pair(runners, screening);
  if (const auto known = plans_.find(key); known != plans_.end()) return known->second;
  std::vector<const Entrant*> entrants;
  entrants.reserve(runners.size());
  for (const Candidate& runner : runners) entrants.push_back(&Enter(runner));
  Plan plan = MakeHeatPlan(entrants, screening);
  return plans_[key] = std::move(plan);
}

const Plan& Field::TypicalHeat() {
  constexpr size_t kMostTrees = 5;  // The baseline's, the leader's and three challengers'.
  std::vector<Candidate> runners = {Candidate(factors_.size())};
  for (size_t factor = 0; factor < factors_.size(); ++factor) {
    for (int64_t value = 1; value <= factors_[factor].values; ++value) {
      if (!factors_[factor].shapes_tree || runners.size() == kMostTrees) break;
      runners.emplace_back(factors_.size())[factor] = value;
    }
  }
  return PlanFor(runners, false);
}

std::vector<std::string> Field::Searched() const {
  std::vector<std::string> lines;
  for (const Dimension& dimension : dimensions_) {
    std::string& line = lines.emplace_back(dimension.flag);
    for (const Move& move : dimension.moves)
      line += (&move == &dimension.moves.front() ? "=" : ",") + move.value;
  }
  return lines;
}

std::vector<TunedOption> Field::ChangesOf(const Candidate& candidate) {
  const Entrant& entrant = Enter(candidate);
  std::vector<TunedOption> changes;
  const auto add = [&](const std::string& flag, const std::string& option) {
    const auto value = [&](const Entrant& side) {
      const TextMap& options = side.opened.options;
      return options.contains(option) ? options.at(option) : "none";
    };
    const bool by_level = value(entrant).starts_with('(');
    changes.push_back({flag,
                       option,
                       value(control_),
                       by_level ? entrant.flags.at(flag) : value(entrant),
                       {},
                       FlagNamed(flag).sets_format});
  };
  for (size_t factor = 0; factor < candidate.size(); ++factor) {
    const Dimension& dimension = dimensions_[factor];
    if (candidate[factor] > 0) add(dimension.flag, dimension.moves[candidate[factor] - 1].option);
  }
  if (entrant.flags.contains(cache_flag_) &&
      !std::ranges::contains(changes, cache_flag_, &TunedOption::flag))
    add(cache_flag_, "cache.capacity");
  return changes;
}

std::vector<std::string> Field::CodeOf(const Candidate& candidate) {
  return CodeFor(control_.opened, Enter(candidate).opened);
}

std::string Field::OptionsFileOf(const Candidate& candidate) {
  return PatchOptionsFile(own_file_, control_.opened.file, Enter(candidate).opened.file);
}

}  // namespace rocksbench
