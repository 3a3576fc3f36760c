#include "driver/steady/methods.h"

namespace rocksbench::driver {

bool HasOwnLength(const Benchmark& benchmark, const Settings& settings) {
  const Settings quiet = settings.Unwatched();
  if (!benchmark.info.timed || quiet[flag::kDuration] > 0) return true;
  const auto quota = benchmark.foreground.quota;
  // A count that was given is the one that does not follow num.
  return quota != nullptr &&
         quota(quiet.With(flag::kNum, 1)) == quota(quiet.With(flag::kNum, 1 << 30));
}

const Benchmark& AgerOf(const Benchmark& step, const Settings& settings) {
  return FindBenchmark(Writes(step, settings) ? step.info.aged_by : "overwrite");
}

Settings AgeingSettings(const Benchmark& step, const Benchmark& ager, const Settings& settings) {
  Settings unpaced = settings.With({{flag::kRate, "0"},
                                    {flag::kBenchmarkWriteRateLimit, "0"},
                                    {flag::kSineWriteRate, "0"},
                                    {flag::kSineMixRate, "0"},
                                    {flag::kFinishAfterWrites, "0"},
                                    {flag::kExtraWork, "0"}});
  if (&step == &ager) return unpaced;
  return unpaced.With(flag::kThreads, 1).With(flag::kBatchSize, 1);
}

EvidenceMeter::EvidenceMeter(const Execution& execution)
    : store_(execution.store()),
      // The user's own data has as many keys as it has, whatever the size of its sample.
      keys_(store_.sample() != nullptr ? store_.IntProperty("rocksdb.estimate-num-keys")
                                       : execution.settings().Unwatched()[flag::kNum]),
      first_sequence_(store_.db().GetLatestSequenceNumber()) {
  CountJobsFromHere();
}

void EvidenceMeter::CountJobsFromHere() {
  flushes_ = store_.jobs().flushes;
  compactions_ = store_.jobs().compactions;
}

double EvidenceMeter::Turnovers() const {
  return static_cast<double>(store_.db().GetLatestSequenceNumber() - first_sequence_) /
         std::max(keys_, 1.0);
}

SteadyEvidence EvidenceMeter::Read(int64_t cycles) const {
  return {.reached = true,
          .turnovers = Turnovers(),
          .flushes = store_.jobs().flushes - flushes_,
          .compactions = store_.jobs().compactions - compactions_,
          .cycles = cycles};
}

}  // namespace rocksbench::driver
