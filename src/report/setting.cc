#include "report/setting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "analysis/wording.h"
#include "base/text.h"
#include "base/units.h"
#include "records/defaults.h"
#include "report/format.h"

namespace rocksbench {
namespace {

void AddOnce(std::vector<std::string>& items, const std::string& item) {
  if (!item.empty() && !std::ranges::contains(items, item)) items.push_back(item);
}

std::vector<std::string> ReleasesOf(const Analysis& analysis, bool only_with_assertions) {
  std::vector<std::string> releases;
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      if (cell.detail == nullptr) continue;
      const Context& context = cell.detail->context;
      if (context.build.assertions || !only_with_assertions) AddOnce(releases, context.release);
    }
  }
  return releases;
}

// "4" or "1 to 8", over the cells that have it above zero.
std::string RangeOf(const Analysis& analysis, Unit unit, auto&& read) {
  std::set<double> values;
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      if (const Real value = read(cell); value > 0) values.insert(*value);
    }
  }
  if (values.empty()) return "";
  const std::string least = FormatFigure(unit, *values.begin()),
                    most = FormatFigure(unit, *values.rbegin());
  return least == most ? least : least + " to " + most;
}

std::string RangeOfFigure(const Analysis& analysis, Unit unit, Figure figure) {
  return RangeOf(analysis, unit, [&](const Cell& cell) { return MeanOf(cell, figure); });
}

// Only a flag that the run set: a default says nothing of a database of the user's own.
std::string RangeOfFlag(const Analysis& analysis, Unit unit, const std::string& flag) {
  return RangeOf(analysis, unit, [&](const Cell& cell) -> Real {
    if (cell.detail == nullptr || !cell.detail->flags.contains(flag)) return {};
    const TextMap& options = cell.detail->context.options;
    const auto found = options.find("workload." + flag);
    return found == options.end() ? Real() : std::strtod(found->second.c_str(), nullptr);
  });
}

std::string RegimeInWords(const Analysis& analysis) {
  if (!analysis.plan.db_bench_command.empty()) return "db_bench's own sequence, with no ageing";
  std::vector<std::string> steady, settled;
  for (const Comparison& comparison : analysis.comparisons)
    AddOnce(comparison.cells.front().regime == Regime::kSteady ? steady : settled, comparison.step);
  if (steady.empty()) return "settled regime (short trials on a tidied LSM tree)";
  return "steady regime (an LSM tree aged by writes)" +
         (settled.empty() ? "" : ", but settled in " + ListOf(settled));
}

// Empty where the arms differ in them, or the driver did not say.
std::string DefaultsInWords(const Analysis& analysis) {
  std::set<std::string> chosen;
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : comparison.cells) {
      if (cell.detail != nullptr && cell.detail->context.options.contains(kDefaultsFlag))
        chosen.insert(cell.detail->context.options.at(kDefaultsFlag));
    }
  }
  if (chosen.size() != 1) return "";
  return *chosen.begin() == WordOf(Defaults::kLibrary) ? "the library's own defaults"
                                                       : "db_bench 8.9's defaults";
}

}  // namespace

std::string Circumstances(const Findings& findings) {
  const Analysis& analysis = findings.analysis;
  std::vector<std::string> releases = ReleasesOf(analysis, false), parts;
  for (const LogSummary& log : findings.logs) AddOnce(releases, log.rocksdb_version.value_or(""));
  std::erase(releases, "?");
  if (!releases.empty()) parts.push_back("RocksDB " + ListOf(releases));
  const Machine& machine = analysis.plan.machine;
  if (analysis.hosts.size() > 1) {
    parts.push_back(CountOf(analysis.hosts.size(), "machine"));
  } else if (machine.cores > 0) {
    parts.push_back(
        fmt::format("{}, {}", CountOf(machine.cores, "core"), FormatBytes(machine.memory_bytes)));
  }
  if (!analysis.plan.plan_id.empty()) {
    parts.push_back(fmt::format("{} in all, {} measured", FormatSeconds(analysis.seconds.total),
                                FormatSeconds(analysis.seconds.measured)));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string WhatWasRun(const Analysis& analysis) {
  if (analysis.plan.plan_id.empty()) return "";
  std::vector<std::string> parts;
  const auto add = [&](std::string_view before, const std::string& amount, std::string_view after) {
    if (!amount.empty()) parts.push_back(fmt::format("{}{}{}", before, amount, after));
  };
  add("", RangeOfFlag(analysis, Unit::kAmount, "num"), " keys");
  add("values of ", RangeOfFlag(analysis, Unit::kBytes, "value_size"), "");
  add("", RangeOfFigure(analysis, Unit::kBytes, Figure::kSpaceBytes), " on disk");
  const std::string threads = RangeOfFigure(analysis, Unit::kCount, Figure::kThreads);
  add("", threads, threads == "1" ? " thread" : " threads");
  add("a block cache of ", RangeOfFigure(analysis, Unit::kBytes, Figure::kCacheCapacityBytes), "");
  add("unset options at ", DefaultsInWords(analysis), "");
  if (!analysis.comparisons.empty()) parts.push_back(RegimeInWords(analysis));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string WhatWasRead(const LogSummary& log) {
  const auto to_the_second = [](std::string time) {
    std::ranges::replace(time, 'T', ' ');
    return time.substr(0, time.find('.'));
  };
  std::string text = "Read from " + log.file;
  if (log.files != std::vector{log.file} && !log.files.empty()) {
    std::vector<std::string> names;
    names.reserve(log.files.size());
    for (const std::string& file : log.files) names.push_back(file.substr(file.rfind('/') + 1));
    text += " (" + ListOf(names) + ")";
  }
  if (log.first_time) {
    text += fmt::format(", which runs from {} to {}", to_the_second(*log.first_time),
                        to_the_second(*log.last_time));
  }
  std::vector<std::string> times;
  std::ranges::transform(log.reopened, std::back_inserter(times), to_the_second);
  return times.empty() ? text + "."
                       : text + ". The database was reopened at " + ListOf(times) + ".";
}

std::string CommandToRepeat(const Manifest& plan) {
  std::vector<std::string> words;
  bool pasted = false;
  for (size_t i = 0; i < plan.command.size(); ++i) {
    const std::string& word = plan.command[i];
    const std::string option = word.substr(0, word.find('='));
    pasted |= word == "--";
    if (pasted || (option != "--out" && option != "--db-dir")) {
      words.push_back(word);
    } else if (option == word) {
      ++i;
    }
  }
  return ShellCommand(std::move(words));
}

std::string NeededToRepeat(const Manifest& plan) {
  std::vector<std::string> needs;
  for (size_t i = 0; i < plan.command.size() && plan.command[i] != "--"; ++i) {
    const std::string& word = plan.command[i];
    if (word.ends_with(".toml")) AddOnce(needs, "the study file");
    if (word.starts_with("--from-db")) AddOnce(needs, "a copy of the database");
    if (word.starts_with("--db-bench")) AddOnce(needs, "the db_bench programs");
    if (word.starts_with("--release"))
      AddOnce(needs, "the releases, which `rocksbench releases add` installs");
  }
  return needs.empty() ? "" : "Another machine first needs " + ListOf(needs) + ".";
}

std::string AssertionsCaveat(const Analysis& analysis) {
  const std::vector<std::string> releases = ReleasesOf(analysis, true);
  if (releases.empty()) return "";
  return fmt::format(
      "Measured on RocksDB {} built with assertions, which runs slower than the release build that "
      "you would deploy. `rocksbench releases add 8.5.3` gets a release build.",
      ListOf(releases));
}

}  // namespace rocksbench
