#include "plan/chain.h"

#include <algorithm>

#include "base/error.h"

namespace rocksbench {

bool Chain::Provides(std::optional<size_t> link, const std::string& benchmark) const {
  for (; link; link = links_[*link].start) {
    const BenchmarkInfo& maker = FindBenchmarkInfo(driver_, links_[*link].invocation.benchmark);
    if (maker.name == benchmark || maker.provides == benchmark) return true;
    if (links_[*link].imports) return benchmark == "fillseq";
  }
  return false;
}

size_t Chain::Add(const std::string& benchmark, TextMap flags, Purpose purpose,
                  std::optional<size_t> start) {
  Link& link = links_.emplace_back(Link{.invocation = common_,
                                        .start = start,
                                        .ending = steady() ? Ending::kCaughtUp : Ending::kSettled});
  link.invocation.benchmark = benchmark;
  link.invocation.flags = std::move(flags);
  link.invocation.purpose = purpose;
  return links_.size() - 1;
}

size_t Chain::AddLoad(const std::string& benchmark, TextMap flags, std::optional<size_t> start) {
  const BenchmarkInfo& loader = FindBenchmarkInfo(driver_, benchmark);
  std::erase_if(flags, [&](const auto& entry) {
    const FlagInfo& flag = FindFlagInfo(driver_, entry.first);
    return !flag.shapes_files && !flag.needed_by_load &&
           !std::ranges::contains(loader.shaped_by, flag.name);
  });
  return Add(benchmark, std::move(flags), Purpose::kLoad, start);
}

std::optional<size_t> Chain::Reach(const std::string& needed, const TextMap& flags) {
  if (needed.empty()) return {};
  if (Provides(current_, needed)) return current_;
  if (!own_data())
    return AddLoad(needed, flags, Reach(FindBenchmarkInfo(driver_, needed).needs, flags));
  if (needed != "fillseq")
    throw InputError("a step here needs the data of {}, so it cannot run with --from-db", needed);
  // It is sampled under its own options, so that all arms share it.
  TextMap sampling = flags;
  std::erase_if(sampling, [&](const auto& entry) {
    const FlagInfo& flag = FindFlagInfo(driver_, entry.first);
    return flag.sets_option && flag.role != FlagRole::kOptionsFile;
  });
  const size_t imported = AddLoad("samplekeys", sampling, {});
  links_[imported].imports = true;
  if (steady()) links_[imported].ending = Ending::kAsItStands;
  return reshaping_ == Reshaping::kRewrite ? AddLoad("rewrite", flags, imported) : imported;
}

Ageing Chain::AgeingOf(const BenchmarkInfo& step, std::optional<size_t> start) const {
  if (!steady() || step.aged_by.empty() || !start) return Ageing::kNone;
  const Link& before = links_[*start];
  const bool as_it_stands = before.imports && reshaping_ == Reshaping::kNone;
  if (step.writes) return as_it_stands ? Ageing::kGoOn : Ageing::kAgeFirst;
  if (before.ageing != Ageing::kNone) return Ageing::kGoOn;
  // After a step of the user's, a reader reads what that left.
  return before.invocation.purpose != Purpose::kLoad || as_it_stands ? Ageing::kNone
                                                                     : Ageing::kAgeFirst;
}

void Chain::EraseLengths(TextMap& flags, const TextMap& spared) const {
  std::erase_if(flags, [&](const auto& flag) {
    return FindFlagInfo(driver_, flag.first).role == FlagRole::kLength &&
           !spared.contains(flag.first);
  });
}

void Chain::AddStep(const std::string& benchmark, const TextMap& flags, const TextMap& own,
                    bool measured) {
  const BenchmarkInfo& info = FindBenchmarkInfo(driver_, benchmark);
  if (own_data() && info.starts_empty) {
    throw InputError(
        "{} starts from an empty database, so it cannot run with --from-db; leave it out of "
        "--steps",
        benchmark);
  }
  std::optional<size_t> start = Reach(info.needs, flags);
  if (start && start == current_) {
    // A count for all steps is meant for the later ones, which expect every key.
    Invocation& before = links_[*start].invocation;
    const BenchmarkInfo& maker = FindBenchmarkInfo(driver_, before.benchmark);
    if (maker.starts_empty && !maker.timed) EraseLengths(before.flags, current_own_flags_);
  }
  const Ageing ageing = measured ? AgeingOf(info, start) : Ageing::kNone;
  // No reader would meet for long the debt that a tree was closed with.
  if (start && !info.writes && ageing == Ageing::kNone &&
      links_[*start].ending == Ending::kAsItStands) {
    start = AddLoad("waitforcompaction", flags, start);
  }
  const size_t link =
      Add(benchmark, flags, measured ? Purpose::kMeasure : Purpose::kPrepare, start);
  links_[link].ageing = ageing;
  if (!info.leaves_state) return;
  current_ = link;
  current_own_flags_ = own;
}

void Chain::AddPasted(const std::string& benchmarks, const TextMap& flags, bool on_own_data) {
  links_[Add(benchmarks, flags, Purpose::kPasted, {})].imports = on_own_data;
}

}  // namespace rocksbench
