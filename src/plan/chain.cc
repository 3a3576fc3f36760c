#include "plan/chain.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "records/family_flag.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

template <class Info>
const Info& FindNamed(const std::vector<Info>& known, const std::string& name,
                      std::string_view what) {
  const auto found = std::ranges::find(known, name, &Info::name);
  if (found != known.end()) return *found;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Info& info : known) names.push_back(info.name);
  RefuseDriverName(what, name, names);
}

// Many short trials resolve more than a few long ones, and cached reads are measured warm.
void AddRunDefaults(const BenchmarkInfo& benchmark, TextMap& flags) {
  const bool counted =
      flags.contains("reads") || (!benchmark.reads_only && flags.contains("writes"));
  if (benchmark.timed && !counted &&
      (benchmark.reads || benchmark.reads_only || flags.contains("rate"))) {
    flags.try_emplace("duration", "1");
  }
  if (benchmark.reads) flags.try_emplace("warm_cache", "1");
  if (benchmark.reads_only) flags.try_emplace("warmup", "0.05");
  // Or a faster arm would leave more of its compactions undone, and seem to write less.
  if (benchmark.writes) flags.try_emplace("settle_after", "1");
}

}  // namespace

const BenchmarkInfo& FindBenchmarkInfo(const Description& driver, const std::string& name) {
  return FindNamed(driver.benchmarks, name, "benchmark");
}

const FlagInfo& FindFlagInfo(const Description& driver, const std::string& name) {
  const auto parts = SplitFamilyFlag(name, [&](std::string_view flag) {
    return std::ranges::count(driver.flags, flag, &FlagInfo::name) > 0;
  });
  return FindNamed(driver.flags, parts ? std::string(parts->flag) : name, "flag");
}

bool Chain::Provides(std::optional<size_t> link, const std::string& benchmark) const {
  for (; link; link = links_[*link].start) {
    const BenchmarkInfo& maker = FindBenchmarkInfo(driver_, links_[*link].invocation.benchmark);
    if (maker.name == benchmark || maker.provides == benchmark) return true;
    if (links_[*link].imported) return benchmark == "fillseq";
  }
  return false;
}

size_t Chain::AddLoad(const std::string& benchmark, const TextMap& flags,
                      std::optional<size_t> start) {
  const BenchmarkInfo& loader = FindBenchmarkInfo(driver_, benchmark);
  // The load is flushed at its end, so a log would only slow it.
  Link link{.invocation = {benchmark, {{"disable_wal", "1"}}}, .start = start};
  for (const auto& [name, value] : flags) {
    if (FindFlagInfo(driver_, name).shapes_files || name == "key_sample" ||
        std::ranges::count(loader.shaped_by, name) > 0) {
      link.invocation.flags[name] = value;
    }
  }
  links_.push_back(std::move(link));
  return links_.size() - 1;
}

std::optional<size_t> Chain::Reach(const std::string& needed, const TextMap& flags) {
  if (needed.empty()) return {};
  if (Provides(current_, needed)) return current_;
  if (!source_)
    return AddLoad(needed, flags, Reach(FindBenchmarkInfo(driver_, needed).needs, flags));
  if (needed != "fillseq")
    throw InputError("a step here needs the data of {}, so it cannot run with --from-db", needed);
  TextMap sampling = flags;
  std::erase_if(sampling, [](const auto& flag) {
    return flag.first != "num" && flag.first != "options_file" && flag.first != "key_sample";
  });
  const size_t imported = AddLoad("samplekeys", sampling, {});
  links_[imported].imported = true;
  if (!rewrite_) return imported;
  // Only garbage collection rewrites blobs.
  return AddLoad("compact",
                 Overlay(flags, {{"enable_blob_garbage_collection", "1"},
                                 {"blob_garbage_collection_age_cutoff", "1"}}),
                 imported);
}

void Chain::AddStep(const std::string& benchmark, TextMap flags, bool measured) {
  const BenchmarkInfo& info = FindBenchmarkInfo(driver_, benchmark);
  if (measured) AddRunDefaults(info, flags);
  // A duration would make its database differ with the speed of each arm.
  if (!measured) flags.erase("duration");
  if (source_ && info.starts_empty) {
    throw InputError(
        "{} starts from an empty database, so it cannot run with --from-db; leave it out of "
        "--steps",
        benchmark);
  }
  if (source_ && !info.needs.empty()) {
    flags.try_emplace("options_file", source_->options_file);
    flags["key_sample"] = kKeySampleFile;
  }
  const std::optional<size_t> start = Reach(info.needs, flags);
  links_.push_back({{benchmark, std::move(flags)}, start, measured});
  if (info.leaves_state) current_ = links_.size() - 1;
}

}  // namespace rocksbench
