#include <bit>

#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

struct RandomReader : PointReader {
  explicit RandomReader(Worker& worker) : PointReader(worker) {
    keys.chooser().DrawAsPointReads(worker.settings);
  }
};

struct MissingReader : RandomReader {
  explicit MissingReader(Worker& worker) : RandomReader(worker), absent(worker.store) {}
  Outcome Step() { return Get(absent.After(keys.Random())); }
  AbsentKeys absent;
};

struct OrderedReader : PointReader {
  using PointReader::PointReader;
  Outcome Step() { return Get(keys.At(next++ % keys.count())); }
  uint64_t next = 0;
};

// Draws up to the next power of two, so some of its keys do not exist.
struct HundredReader : PointReader {
  explicit HundredReader(Worker& worker)
      : PointReader(worker), random(worker.seed), mask(std::bit_ceil(keys.count()) - 1) {}

  Outcome Step() {
    constexpr int64_t kGets = 100;
    Outcome outcome{.ops = kGets, .lookups = kGets};
    for (int64_t i = 0; i < kGets; ++i) outcome.found += Get(keys.At(random() & mask)).found;
    return outcome;
  }

  Random random;
  uint64_t mask;
};

struct OperandReader : RandomReader {
  explicit OperandReader(Worker& worker) : RandomReader(worker), db(worker.store.db()) {}

  Outcome Step() {
    const Key key = keys.Random();
    rocksdb::Status status = Fetch(key);
    while (status.IsIncomplete() && count > std::ssize(operands)) {
      operands = std::vector<rocksdb::PinnableSlice>(count);
      status = Fetch(key);
    }
    if (!Found(status)) return {.lookups = 1};
    Outcome outcome{.bytes = static_cast<int64_t>(key.bytes.size()), .lookups = 1, .found = 1};
    for (int i = 0; i < count; ++i) {
      outcome.bytes += static_cast<int64_t>(operands[i].size());
      operands[i].Reset();
    }
    return outcome;
  }

  rocksdb::Status Fetch(const Key& key) {
    rocksdb::GetMergeOperandsOptions room;
    room.expected_max_number_of_operands = static_cast<int>(operands.size());
    return db.GetMergeOperands(options, key.family, key.bytes, operands.data(), &room, &count);
  }

  rocksdb::DB& db;
  std::vector<rocksdb::PinnableSlice> operands = std::vector<rocksdb::PinnableSlice>(8);
  int count = 0;
};

struct MultiReader : MultiGetter {
  explicit MultiReader(Worker& worker) : MultiGetter(worker, worker.settings[flag::kBatchSize]) {
    keys.chooser().DrawAsPointReads(worker.settings);
  }
  Outcome Step() {
    return Get([this](size_t slot) { return keys.Random(slot); });
  }
};

// Walks the first column family round and round.
struct EndlessScanner {
  explicit EndlessScanner(Worker& worker)
      : seeker(worker), entry(seeker.NewIterator(worker.store.families()[0])) {}

  Outcome Step() {
    entry->Valid() ? entry->Next() : entry->SeekToFirst();
    if (!entry->Valid()) Check(entry->status(), "scan");
    return {};
  }

  Seeker seeker;
  std::unique_ptr<rocksdb::Iterator> entry;
};

class SizeEstimator {
 public:
  explicit SizeEstimator(Worker& worker)
      : db_(worker.store.db()),
        sizes_(worker.settings[flag::kBatchSize]),
        ranges_(sizes_.size()),
        keys_(worker.store, worker.settings, worker.seed, 2 * sizes_.size()) {}

  Outcome Step() {
    for (size_t i = 0; i < ranges_.size(); ++i) {
      rocksdb::Range& range =
          ranges_[i] = {keys_.Random(2 * i).bytes, keys_.Random(2 * i + 1).bytes};
      if (range.start.compare(range.limit) > 0) std::swap(range.start, range.limit);
    }
    Check(db_.GetApproximateSizes(ranges_.data(), static_cast<int>(ranges_.size()), sizes_.data()),
          "estimate sizes");
    return {.ops = std::ssize(ranges_)};
  }

 private:
  rocksdb::DB& db_;
  std::vector<uint64_t> sizes_;
  std::vector<rocksdb::Range> ranges_;
  Keys keys_;
};

struct MemtableEstimator {
  explicit MemtableEstimator(Worker& worker)
      : db(worker.store.db()),
        keys(worker.store, worker.settings, worker.seed, 2),
        width(worker.settings[flag::kBatchSize]) {}

  Outcome Step() {
    const uint64_t first = keys.chooser().Next();
    const Key start = keys.At(first);
    uint64_t entries = 0, bytes = 0;
    db.GetApproximateMemTableStats(start.family, {start.bytes, keys.At(first + width, 1).bytes},
                                   &entries, &bytes);
    return {};
  }

  rocksdb::DB& db;
  Keys keys;
  int64_t width;
};

}  // namespace

std::vector<Benchmark> ReadBenchmarks() {
  const Benchmark get = Reading("readrandom", "Gets random keys.", Drive<RandomReader>);
  const Benchmark multiget =
      Reading("multireadrandom",
              "Gets batch_size random keys in each MultiGet. Counts keys and times calls.",
              Drive<MultiReader>);
  Benchmark missing =
      Reading("readmissing", "Gets random keys that do not exist.", Drive<MissingReader>);
  missing.finds = Finds::kNothing;
  Benchmark few =
      Reading("readrandomsmall", "readrandom, for a thousandth of reads.", Drive<RandomReader>);
  few.foreground.quota = [](const Settings& settings) { return ReadQuota(settings) / 1000; };
  Benchmark fast =
      Reading("readrandomfast",
              "Gets 100 keys in each timed call, drawn up to the next power of two from num.",
              Drive<HundredReader>);
  fast.finds = Finds::kSome;
  Benchmark scanned =
      Reading("readwhilescanning", "readrandom while one more thread scans the database.",
              Drive<RandomReader>);
  scanned.background = {
      {.name = "scanner", .run = Drive<EndlessScanner>, .threads = 1, .writes = false}};
  return {get,
          multiget,
          missing,
          few,
          fast,
          Reading("readrandomoperands", "Gets the merge operands of random keys.",
                  Drive<OperandReader>),
          LoadingCache("readtorowcache", "Gets each key once, in order.", Drive<OrderedReader>),
          WithWriter(get, "readwhilewriting"),
          WithWriter(multiget, "multireadwhilewriting"),
          WithWriter(get, "readwhilemerging", Change::kMerge),
          scanned,
          Reading("approximatesizerandom",
                  "Estimates the sizes of batch_size random ranges in each call.",
                  Drive<SizeEstimator>),
          Reading("approximatememtablestats",
                  "Estimates what the memtable holds of a range of batch_size keys.",
                  Drive<MemtableEstimator>)};
}

}  // namespace rocksbench::driver
