#include "logs/logged_workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.h"
#include "base/units.h"
#include "logs/clone_gaps.h"

namespace rocksbench {
namespace {

constexpr double kKeyTrailerBytes = 8;  // A sequence number and a type.

// Sums over flushes.
struct Flushed {
  void Add(const Job& job) {
    jobs.push_back(&job);
    entries_in += job.keys_in.value_or(0);
    if (!(job.keys_out > 0) || !job.key_bytes || !job.value_bytes) return;
    entries += *job.keys_out;
    deletes += job.deletes.value_or(0);
    const double raw_before = key_bytes + value_bytes;
    key_bytes += *job.key_bytes - kKeyTrailerBytes * *job.keys_out;
    stored_bytes += job.write_bytes.value_or(0);
    // The table holds only references to blobs, so their size is what else the memtable held.
    const bool blobs = job.blob_write_bytes > 0 && job.input_bytes && job.keys_in > 0;
    value_bytes += blobs ? 1.0 * *job.input_bytes * *job.keys_out / *job.keys_in - *job.key_bytes
                         : *job.value_bytes;
    if (job.compression.value_or("NoCompression") == "NoCompression") return;
    compressed_from += key_bytes + value_bytes - raw_before;
    compressed_to += job.write_bytes.value_or(0);
  }

  std::vector<const Job*> jobs;
  double entries_in = 0, entries = 0, deletes = 0, key_bytes = 0, value_bytes = 0, stored_bytes = 0;
  double compressed_from = 0, compressed_to = 0;
};

// Stalls come with the fast stretches, so those are imitated. One odd value is not.
Real HighValue(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  return values[(values.size() - 1) * 9 / 10];
}

class WorkloadReader {
 public:
  WorkloadReader(const ParsedDocument& document, const LogSummary& summary)
      : document_(document), summary_(summary) {
    PickSession();
    for (const Job& job : document.jobs) {
      if (job.session != found_.session || job.kind != "flush" || !(job.keys_in > 0)) continue;
      all_.Add(job);
      by_family_[job.column_family.value_or("default")].Add(job);
    }
  }

  LoggedWorkload Read() && {
    ReadEntries();
    ReadFamilies();
    ReadSize();
    ReadRate();
    ReadWal();
    GuessRateLimit();
    Guess("key order", "uniformly random", "A LOG holds no keys; set key_distribution.");
    Guess("calls", "single writes from one thread, unsynced, and no reads",
          "Set threads and sync, or add reads to mix and raise rate.");
    return std::move(found_);
  }

 private:
  void Note(std::string subject, std::string value, std::string basis) {
    found_.readings.push_back({std::move(subject), std::move(value), std::move(basis)});
  }
  void Guess(std::string subject, std::string value, std::string basis) {
    found_.readings.push_back({std::move(subject), std::move(value), std::move(basis), true});
  }

  void PickSession() {
    if (!document_.options.empty()) found_.session = document_.options.back().session;
    for (const Job& job : document_.jobs) {
      if (job.kind == "flush") found_.session = job.session;
    }
    if (summary_.stall_causes.empty()) return;
    found_.session = summary_.stall_causes[0].last_session;
    leader_ = summary_.stall_causes[0].column_family.value_or("");
  }

  void ReadEntries() {
    // The driver numbers its keys, and each must be told from the others.
    constexpr double kShortestKey = 8, kMostDeletes = 0.5;
    const double puts = all_.entries - all_.deletes;
    double deleted = 0;
    if (puts > 0) {
      key_size_ = std::max(kShortestKey, std::round(all_.key_bytes / all_.entries));
      value_size_ = std::max(0.0, std::round(all_.value_bytes / puts));
      deleted = std::min(kMostDeletes, all_.deletes / all_.entries);
      Note("keys and values", fmt::format("{} and {} bytes", key_size_, value_size_),
           "The mean of the files that were flushed.");
      if (deleted > 0)
        Note("deletes", fmt::format("{:.1f}% of the writes", 100 * deleted), "The same files.");
    } else {
      Guess("keys and values", fmt::format("{} and {} bytes", key_size_, value_size_),
            "No flushed file is described; set key_size and value_size.");
    }
    found_.data["key_size"] = fmt::format("{:.0f}", key_size_);
    found_.data["value_size"] = fmt::format("{:.0f}", value_size_);
    found_.writing["mix"] =
        fmt::format("put={:.4g}:delete={:.4g}", 100 - 100 * deleted, 100 * deleted);
    entry_bytes_ = key_size_ + value_size_ * (1 - deleted);

    double ratio = 0.5;
    if (all_.compressed_from > 0) {
      ratio = std::clamp(all_.compressed_to / all_.compressed_from, 0.01, 1.0);
      Note("compression", fmt::format("to {:.0f}%", 100 * ratio), "The same files.");
    } else {
      Guess("compression", "to 50%", "No flush shows it; set compression_ratio.");
    }
    found_.data["compression_ratio"] = fmt::format("{:.2f}", ratio);
  }

  // All families get entries of one size, so their weights follow their bytes.
  double ShareOf(const std::string& family) const {
    const auto own = by_family_.find(family);
    if (own == by_family_.end()) return by_family_.empty() ? 1 : 0;
    const bool sized =
        std::ranges::all_of(by_family_, [](const auto& entry) { return entry.second.entries > 0; });
    const auto amount = [&](const Flushed& flushed) {
      return flushed.entries_in *
             (sized ? (flushed.key_bytes + flushed.value_bytes) / flushed.entries : 1);
    };
    double total = 0;
    for (const auto& [name, flushed] : by_family_) total += amount(flushed);
    return Divide(amount(own->second), total).value_or(1);
  }

  void ReadFamilies() {
    found_.families = {"default"};
    for (const auto& [name, flushed] : by_family_) {
      if (name != "default") found_.families.push_back(name);
    }
    std::vector<std::string> weights, words;
    std::string busiest = "default";
    double most = 0;
    for (const std::string& family : found_.families) {
      const double share = ShareOf(family);
      if (share > most) std::tie(most, busiest) = std::tie(share, family);
      weights.push_back(fmt::format("{:.4f}", share));
      words.push_back(fmt::format("{} {:.0f}%", family, 100 * share));
    }
    if (!by_family_.contains(leader_)) leader_ = busiest;
    if (found_.families.size() == 1) return;
    found_.data["num_column_families"] = std::to_string(found_.families.size());
    found_.writing["column_family_weights"] = fmt::format("{}", fmt::join(weights, ":"));
    Note("column families", ListOf(words, 10), "Their shares of the bytes that were flushed.");
  }

  // Each family gets as many keys as the one that matters most.
  void ReadSize() {
    constexpr double kFewestKeys = 10'000, kMostBytes = 2e9, kUsualKeys = 1e6;
    double dumped = 0, grown = 0, largest_job = 0;
    for (const CompactionStats& table : document_.compaction_stats) {
      if (table.session == found_.session && table.column_family == leader_ && table.sum)
        dumped = table.sum->size_bytes.value_or(0) + table.blob_size_bytes.value_or(0);
    }
    for (const Job& job : document_.jobs) {
      if (job.session != found_.session || job.column_family != leader_ || !job.write_bytes)
        continue;
      grown +=
          *job.write_bytes - (job.kind == "flush" ? 0 : job.input_bytes.value_or(*job.write_bytes));
      largest_job = std::max<double>(largest_job, *job.write_bytes);
    }
    const double stored = std::max({dumped, grown, largest_job});
    const double each = all_.stored_bytes > 0 ? all_.stored_bytes / all_.entries : entry_bytes_ / 2;
    const double families = found_.families.size();
    const double real = std::round(stored > 0 ? families * stored / each : kUsualKeys);
    const double keys =
        std::min(std::max(real, kFewestKeys), std::max(families, kMostBytes / entry_bytes_));
    found_.data["num"] = fmt::format("{:.0f}", keys);
    const std::string value = FormatAmount(keys) + " keys";
    if (keys < real) {
      Guess(
          "size", value,
          fmt::format("Cut down to fit a short run. A deeper tree stalls sooner: for the real one, "
                      "set num={:.0f} and raise --budget.",
                      real));
    } else if (dumped > 0) {
      Note("size", value, fmt::format("The family {} holds {}.", leader_, FormatBytes(stored)));
    } else {
      Guess("size", value, "No stats dump gives it, so only the LOG's own files count; set num.");
    }
  }

  // The dump that stalled longest or, where none did, the one with the most writes.
  const DbStats* BusiestDump() const {
    const DbStats* busiest = nullptr;
    const auto rank = [](const DbStats& dump) {
      const double stalled = dump.interval.stall_seconds.value_or(0);
      return std::pair(IsCorruptStallTime(stalled) ? 0 : stalled, dump.interval.ingest_bytes);
    };
    for (const DbStats& dump : document_.db_stats) {
      if (dump.session != found_.session || !(dump.interval_seconds >= 0.5) ||
          !(dump.interval.ingest_bytes > 0))
        continue;
      if (busiest == nullptr || rank(dump) > rank(*busiest)) busiest = &dump;
    }
    const bool misses_the_stalls =
        busiest != nullptr && rank(*busiest).first == 0 && !summary_.stall_causes.empty();
    return misses_the_stalls && RateByFlushes() ? nullptr : busiest;
  }

  // A memtable fills between the start of one flush and that of the next.
  Real RateByFlushes() const {
    if (!by_family_.contains(leader_)) return {};
    std::map<double, double> entries_by_start;
    for (const Job* job : by_family_.at(leader_).jobs) {
      if (const Real end = SecondsOf(job->time))
        entries_by_start[*end - job->seconds.value_or(0)] += *job->keys_in;
    }
    std::vector<double> rates;
    Real before;
    for (const auto& [start, entries] : entries_by_start) {
      if (before) rates.push_back(entries / (start - *before));
      before = start;
    }
    const Flushed& own = by_family_.at(leader_);
    const double own_bytes =
        Divide(own.key_bytes + own.value_bytes, own.entries).value_or(entry_bytes_);
    return Divide(HighValue(rates), ShareOf(leader_) * entry_bytes_ / own_bytes);
  }

  // What was offered is what got through while writes were not held back.
  Real RateByDump(const DbStats& dump) {
    constexpr double kBatchHeaderBytes = 12, kEntryHeaderBytes = 3, kLeastUnstalled = 0.05;
    const WriteStats& writes = dump.interval;
    const double share = writes.stall_seconds.value_or(0) / *dump.interval_seconds;
    if (!IsCorruptStallTime(writes.stall_seconds.value_or(0)))
      found_.stall_share = std::min(share, 1.0);
    const double bytes_each =
        entry_bytes_ + kEntryHeaderBytes +
        kBatchHeaderBytes * Divide(writes.writes, writes.keys_written).value_or(1);
    return *writes.ingest_bytes / bytes_each / *dump.interval_seconds /
           std::max(kLeastUnstalled, 1 - found_.stall_share.value_or(0));
  }

  void ReadRate() {
    const DbStats* dump = BusiestDump();
    const Real rate = dump != nullptr ? RateByDump(*dump) : RateByFlushes();
    if (!rate)
      return Guess("write rate", "full speed",
                   "No stats dump or run of flushes gives it; set rate.");
    found_.writing["rate"] = fmt::format("{:.0f}", std::clamp(*rate, 1.0, 1e9));
    const std::string value =
        fmt::format("{} a second, or {}", FormatAmount(*rate), FormatBytes(*rate * entry_bytes_));
    if (dump == nullptr)
      return Guess("write rate", value, "From how fast the faster memtables filled; set rate.");
    Note("write rate", value,
         fmt::format("While not stalled, in the busiest {} of the stats dumps.",
                     FormatSeconds(*dump->interval_seconds)));
  }

  void ReadWal() {
    const DbStats* last = nullptr;
    for (const DbStats& dump : document_.db_stats) {
      if (dump.session == found_.session && dump.cumulative.writes > 0) last = &dump;
    }
    if (last == nullptr || last->cumulative.wal_writes != 0) return;
    found_.data.emplace("disable_wal", "1");
    Note("write-ahead log", "off", "The stats dumps count no write to it.");
  }

  void GuessRateLimit() {
    found_.rate_limited = std::ranges::any_of(document_.options, [&](const ParsedOption& option) {
      return option.session == found_.session && option.name == "rate_limiter" &&
             IsLostObject(option.value);
    });
    if (!found_.rate_limited) return;
    // While writes stall, the jobs most likely wait for it.
    std::vector<double> rates;
    for (const LogStretch& stretch : summary_.activity) {
      if (stretch.stalled && stretch.write_bytes_per_sec > 0)
        rates.push_back(stretch.write_bytes_per_sec);
    }
    found_.rate_limited = !rates.empty();
    if (rates.empty())
      return Guess("rate limiter", "none",
                   "The LOG shows one, but not its rate; set rate_limiter_bytes_per_sec.");
    std::ranges::sort(rates);
    const double limit = std::max(1.0, rates[rates.size() / 2]);
    found_.data["rate_limiter_bytes_per_sec"] = fmt::format("{:.0f}", limit);
    Guess("rate limiter", FormatBytes(limit) + " a second",
          "What jobs wrote during stalls; set rate_limiter_bytes_per_sec.");
  }

  const ParsedDocument& document_;
  const LogSummary& summary_;
  LoggedWorkload found_;
  Flushed all_;
  std::map<std::string, Flushed> by_family_;
  std::string leader_;  // The family that stalled most, or else that wrote most.
  double key_size_ = 16, value_size_ = 100, entry_bytes_ = 0;
};

}  // namespace

LoggedWorkload WorkloadOfLog(const ParsedDocument& document, const LogSummary& summary) {
  return WorkloadReader(document, summary).Read();
}

}  // namespace rocksbench
