#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

struct Client {
  explicit Client(Worker& worker) : reader(worker), batch(worker) {}
  PointReader reader;
  Batch batch;
};

struct Updater : Client {
  explicit Updater(Worker& worker) : Client(worker) {
    ObeyWriteRateLimit(worker, EntryBytes(reader.keys, batch));
  }

  Outcome Step() { return Update(reader, batch, reader.keys.Random()); }
};

// Reads a value, which is empty for an absent key, changes it and writes it back.
template <void (*kChangeValue)(std::string& value, Values& source, uint32_t family)>
struct Rewriter : Client {
  using Client::Client;

  Outcome Step() {
    const Key key = reader.keys.Random();
    value.clear();
    Outcome outcome =
        reader.Get(key, [&](const rocksdb::Slice& old) { value.assign(old.data(), old.size()); });
    kChangeValue(value, batch.values, key.family_index);
    outcome.bytes += batch.Write<Change::kPut>(key, value);
    return outcome;
  }

  std::string value;
};

void XorValue(std::string& value, Values& source, uint32_t family) {
  const rocksdb::Slice mask = source.OfSize(value.size(), family);
  std::transform(mask.data(), mask.data() + mask.size(), value.begin(), value.begin(),
                 std::bit_xor<char>());
}

void AppendToValue(std::string& value, Values& source, uint32_t family) {
  const rocksdb::Slice more = source.Next(family);
  if (!value.empty()) value += ',';
  value.append(more.data(), more.size());
}

// As in db_bench, each hundred operations do their reads first.
struct ReaderWriter : Client {
  explicit ReaderWriter(Worker& worker)
      : Client(worker), reads_in_100(worker.settings[flag::kReadwritepercent]) {}

  Outcome Step() {
    if (done++ % 100 < reads_in_100) return reader.Step();
    return {.bytes = batch.Write<Change::kPut>(reader.keys.Random())};
  }

  int64_t reads_in_100;
  int64_t done = 0;
};

struct ReaderMerger : Client {
  explicit ReaderMerger(Worker& worker)
      : Client(worker),
        random(worker.seed + 2),
        merges_in_100(worker.settings[flag::kMergereadpercent]) {}

  Outcome Step() {
    if (random.Below(100) >= merges_in_100) return reader.Step();
    return {.bytes = batch.Write<Change::kMerge>(reader.keys.Random())};
  }

  Random random;
  uint64_t merges_in_100;
};

}  // namespace

std::vector<Benchmark> MixedBenchmarks() {
  Benchmark merging = Mixing(
      "readrandommergerandom",
      "Gets and merges into random keys, with mergereadpercent merges. Needs merge_operator.",
      Drive<ReaderMerger>);
  Benchmark reading_writing = Mixing(
      "readrandomwriterandom",
      "Gets and writes random keys, readwritepercent reads in each hundred.", Drive<ReaderWriter>);
  reading_writing.info.aged_by = "overwrite";
  reading_writing.write_share = [](const Settings& settings) {
    return (100 - settings[flag::kReadwritepercent]) / 100.0;
  };
  merging.write_share = [](const Settings& settings) {
    return settings[flag::kMergereadpercent] / 100.0;
  };
  merging.adjust = DrawingMergeKeys;
  merging.validate = RequireMergeOperator;
  return {
      Mixing("updaterandom", "Gets a random key, then writes it.", Drive<Updater>),
      Mixing("xorupdaterandom", "Gets a random key, and writes its value XORed with other bytes.",
             Drive<Rewriter<XorValue>>),
      Mixing("appendrandom", "Gets a random key, and writes its value with another appended.",
             Drive<Rewriter<AppendToValue>>),
      reading_writing, merging};
}

}  // namespace rocksbench::driver
