#include "analysis/warnings.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cmath>

#include "analysis/affected_cells.h"
#include "analysis/cell_figures.h"
#include "analysis/steadiness.h"
#include "analysis/wording.h"

namespace rocksbench {
namespace {

// A check gives its evidence, in a few words, for a cell that has the problem.
using Evidence = std::optional<std::string>;

Evidence Drift(const Cell& cell, const Manifest&) {
  constexpr double kLeastMean = 0.05, kLeastCertain = 0.02;
  if (!OnlyReads(cell)) return {};
  std::vector<double> logs;
  ForEachResult(cell, [&](const Result& result) {
    if (result.drift > 0) logs.push_back(std::log(*result.drift));
  });
  const Estimate drift = EstimateMean(logs);
  if (!drift.half_width || std::abs(*drift.mean) < kLeastMean ||
      std::abs(*drift.mean) - *drift.half_width < kLeastCertain) {
    return {};
  }
  return PercentChange(std::exp(*drift.mean));
}

Evidence ColdCache(const Cell& cell, const Manifest&) {
  constexpr double kFull = 0.8, kFewMisses = 0.02;
  // A writer's new files start cold, and a cache that is bypassed never fills.
  if (!OnlyReads(cell)) return {};
  if (cell.detail != nullptr) {
    const TextMap& options = cell.detail->context.options;
    if (options.contains("allow_mmap_reads") && options.at("allow_mmap_reads") == "true") return {};
  }
  const Real missed = MeanOver(cell, [](const Result& result) -> Real {
    const std::optional<ReadStats>& reads = result.reads;
    if (!reads || reads->cache_usage_bytes >= kFull * reads->cache_capacity_bytes) return 0;
    // A small cache has room left in each shard, for less than a block.
    constexpr double kUsualBlock = 4096;
    if (reads->data_block_misses * kUsualBlock > 2 * reads->cache_capacity_bytes) return 0;
    return Divide(reads->data_block_misses, reads->data_block_hits + reads->data_block_misses);
  });
  return missed > kFewMisses ? fmt::format("{:.0f}% missed", *missed * 100) : Evidence();
}

template <auto Role>
Evidence Shortfall(const Cell& cell, const Manifest&) {
  const int64_t missed = MissedTrials<Role>(cell);
  return missed > 0 ? fmt::format("{} of {}", missed, CountOf(cell.trials, "trial")) : Evidence();
}

Evidence PacedThroughput(const Cell& cell, const Manifest& manifest) {
  const bool paced =
      MeanOf(cell, Figure::kTargetOpsPerSec) && MissedTrials<&Result::rate>(cell) == 0;
  const bool compared = manifest.arms.size() > 1 && manifest.metric == "ops_per_sec";
  const auto varies_rate = [](const Arm& arm) { return arm.flags.contains("rate"); };
  return paced && compared && std::ranges::none_of(manifest.arms, varies_rate) ? "" : Evidence();
}

Evidence UncountedDebt(const Cell& cell, const Manifest& manifest) {
  if ((manifest.metric != "w_amp" && manifest.metric != "cpu") || OnlyReads(cell) ||
      cell.detail == nullptr || cell.steady.has_value())
    return {};
  const TextMap& options = cell.detail->context.options;
  const auto settled = options.find("workload.settle_after");
  return settled != options.end() && settled->second == "0" ? "" : Evidence();
}

Evidence MissingOperation(const Cell& cell, const Manifest& manifest) {
  const Metric& metric = FindMetric(manifest.metric);
  if (metric.operation.empty() || cell.value) return {};
  return fmt::format("no {}", metric.operation);
}

Evidence TooManyThreads(const Cell& cell, const Manifest& manifest) {
  const Real threads = MeanOf(cell, Figure::kThreads);
  if (manifest.machine.cores == 0 || !(threads > manifest.machine.cores)) return {};
  return fmt::format("{:.0f} on {}", *threads, CountOf(manifest.machine.cores, "core"));
}

Evidence BusyMachine(const Cell& cell, const Manifest& manifest) {
  std::vector<double> cores;
  for (const Measurement* measurement : cell.measurements) {
    if (measurement->other_cpu_cores) cores.push_back(*measurement->other_cpu_cores);
  }
  const Real mean = EstimateMean(cores).mean;
  if (!(mean > std::max(0.5, 0.1 * manifest.machine.cores))) return {};
  return fmt::format("{:.1f} cores", *mean);
}

struct CellCheck {
  const char* id;
  Evidence (*find)(const Cell&, const Manifest&);
  const char* finding;
  const char* remedy;
};

constexpr CellCheck kCellChecks[] = {
    {"writer-not-sustained", Shortfall<&Result::writer>,
     "The background writer missed its rate, so the readers met less load than planned",
     "Use fewer threads, or a lower rate: benchmark_write_rate_limit, or a lighter query step."},
    {"rate-not-sustained", Shortfall<&Result::rate>,
     "The offered rate was not sustained, so latency includes a backlog that grows with the step",
     "Set rate below the throughput that the step reached, or use more threads."},
    {"throughput-is-the-rate", PacedThroughput,
     "Under a fixed rate every arm has the same throughput, so its verdict says nothing",
     "Judge latency or CPU, with --metric p50, p99 or cpu. `rocksbench report` takes it too."},
    {"operation-not-run", MissingOperation,
     "The metric judges a kind of operation that was not timed, so there is no verdict",
     "Only mixed and replay time each kind. Put it in mix, or give `rocksbench report` another "
     "--metric."},
    {"debt-not-counted", UncountedDebt,
     "Only the flushes and compactions that ended within the step count, which favours the faster "
     "arm",
     "Leave settle_after at 1."},
    {"cache-not-warm", ColdCache,
     "Reads missed the block cache while it still had room, so they measured its filling",
     "Lengthen the warm-up or the step. To measure misses, set cache_size below the data's size."},
    {"drift", Drift,
     "Throughput moved from a step's first half to its second, trial after trial, so it had not "
     "settled",
     "Lengthen the step with --set duration=..., and let compactions finish before it."},
    {"more-threads-than-cores", TooManyThreads,
     "There were more threads than cores, so latency includes waiting for a core",
     "Use no more threads than cores, unless that waiting is what you study."},
    {"busy-machine", BusyMachine,
     "Other processes used CPU during the timing, which widens intervals and lowers throughput",
     "Stop the other work, or run on a quiet machine."},
};

// Equal for findings that differ only in their figures or their benchmark.
std::string KindOf(const Warning& warning, const Result& result) {
  std::string words = boost::erase_first_copy(warning.finding, result.benchmark);
  std::erase_if(words, [](unsigned char c) { return std::isalpha(c) == 0; });
  return warning.id + words;
}

// Failures by arm, and the drivers' own warnings by kind. Each is worded as its first case was.
std::vector<Warning> ReportedProblems(std::span<const Comparison> comparisons) {
  std::map<std::pair<bool, std::string>, std::pair<Warning, AffectedCells>> problems;
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : comparison.cells) {
      const auto add = [&](bool from_driver, const std::string& key, const Warning& warning) {
        auto& [first, affected] = problems[{from_driver, key}];
        if (affected.empty()) first = warning;
        affected.Add(comparison, cell);
      };
      if (cell.error) {
        const std::string error = cell.error->substr(0, cell.error->find_last_not_of(". \n") + 1);
        add(false, cell.arm,
            {"arm-failed", fmt::format("{} failed: {}.", cell.arm, error),
             "Mend the cause, then repeat the command with --resume. The trials that finished "
             "still count."});
      }
      for (const Measurement* measurement : cell.measurements) {
        if (!measurement->result) continue;
        for (const Warning& item : measurement->result->warnings)
          add(true, KindOf(item, *measurement->result), item);
      }
    }
  }
  std::vector<Warning> warnings;
  for (auto& [key, problem] : problems) {
    problem.first.finding += " Seen in " + problem.second.Describe() + ".";
    warnings.push_back(std::move(problem.first));
  }
  return warnings;
}

std::optional<Warning> MachinesDisagree(const Manifest& manifest,
                                        std::span<const Comparison> comparisons) {
  const double tests = comparisons.size() * (manifest.arms.size() - 1);
  AffectedCells affected;
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : std::span(comparison.cells).subspan(1)) {
      const auto by_host = LogRatiosByHost(comparison.cells[0], cell, FindMetric(manifest.metric));
      if (by_host.size() < 2) continue;
      std::vector<Estimate> hosts;
      std::multimap<double, std::string> by_mean;
      for (const auto& [host, logs] : by_host) {
        by_mean.emplace(*hosts.emplace_back(EstimateMean(logs)).mean, host);
      }
      const auto& [low, low_host] = *by_mean.begin();
      const auto& [high, high_host] = *by_mean.rbegin();
      if (high - low < manifest.threshold) continue;
      if (ChanceOfEqualMeans(hosts).value_or(1) >= kErrorRate / tests) continue;
      affected.Add(comparison, cell,
                   fmt::format("{:.3f} on {}, {:.3f} on {}", std::exp(low), low_host,
                               std::exp(high), high_host));
    }
  }
  if (affected.empty()) return {};
  return Warning{"machines-disagree",
                 "The ratio depends on the machine, so the pooled one fits none of them: " +
                     affected.Describe() + ".",
                 "Report each machine's shards alone, or run every shard on one kind of machine."};
}

}  // namespace

std::vector<Warning> CheckResults(const Manifest& manifest,
                                  std::span<const Comparison> comparisons) {
  std::vector<Warning> warnings = ReportedProblems(comparisons);
  std::ranges::move(NotSteadyWarnings(comparisons), std::back_inserter(warnings));
  for (const CellCheck& check : kCellChecks) {
    if (std::ranges::contains(warnings, check.id, &Warning::id)) continue;  // A driver said so.
    AffectedCells affected;
    for (const Comparison& comparison : comparisons) {
      for (const Cell& cell : comparison.cells) {
        if (cell.trials == cell.invalid_trials) continue;
        if (const Evidence found = check.find(cell, manifest))
          affected.Add(comparison, cell, *found);
      }
    }
    if (affected.empty()) continue;
    warnings.push_back(
        {check.id, fmt::format("{}: {}.", check.finding, affected.Describe()), check.remedy});
  }
  if (auto warning = MachinesDisagree(manifest, comparisons)) warnings.push_back(*warning);
  return warnings;
}

}  // namespace rocksbench
