#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

struct Updater {
  explicit Updater(Worker& worker) : reader(worker), batch(worker) {}

  Outcome Step() {
    const Key key = reader.keys.Random();
    Outcome outcome = reader.Get(key);
    outcome.bytes += batch.Add<Change::kPut>(key);
    batch.Write();
    return outcome;
  }

  PointReader reader;
  Batch batch;
};

// As in db_bench, each hundred operations do their reads first.
struct ReaderWriter {
  explicit ReaderWriter(Worker& worker)
      : reader(worker), batch(worker), reads_in_100(worker.settings[flag::kReadwritepercent]) {}

  Outcome Step() {
    if (done++ % 100 < reads_in_100) return reader.Step();
    const int64_t bytes = batch.Add<Change::kPut>(reader.keys.Random());
    batch.Write();
    return {.bytes = bytes};
  }

  PointReader reader;
  Batch batch;
  int64_t reads_in_100;
  int64_t done = 0;
};

template <Workload T>
Benchmark Mixed(const char* name, const char* help) {
  return {.info = {.name = name,
                   .help = help,
                   .timed = true,
                   .reads = true,
                   .leaves_state = true,
                   .needs = "fillseq"},
          .foreground = {"client", Drive<T>, LargerOfReadsAndWrites}};
}

}  // namespace

std::vector<Benchmark> MixedBenchmarks() {
  return {
      Mixed<Updater>("updaterandom", "Gets a random key, then writes it."),
      Mixed<ReaderWriter>("readrandomwriterandom",
                          "Gets and writes random keys, readwritepercent reads in each hundred.")};
}

}  // namespace rocksbench::driver
