#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

class RangeReader {
 public:
  explicit RangeReader(Worker& worker)
      : seeker_(worker),
        keys_(worker.store, worker.settings, worker.seed, 2),
        nexts_(worker.settings[flag::kSeekNexts]),
        reverse_(nexts_ > 0 && worker.settings[flag::kReverseIterator]) {}

  Outcome Step() { return seeker_.Scan(keys_.Random(), nexts_, reverse_); }

 protected:
  Seeker seeker_;
  Keys keys_;
  int64_t nexts_;
  bool reverse_;
};

// A RangeReader that may bound its iterators, keep tailing ones, or miss on purpose.
class FeaturedRangeReader : public RangeReader {
 public:
  static bool Asked(const Worker& worker) {
    const rocksdb::ReadOptions& options = worker.store.config().read;
    return options.tailing || options.auto_prefix_mode ||
           worker.settings[flag::kMaxScanDistance] > 0 || worker.settings[flag::kSeekMissingPrefix];
  }

  explicit FeaturedRangeReader(Worker& worker)
      : RangeReader(worker),
        distance_(worker.settings[flag::kMaxScanDistance]),
        misses_(worker.settings[flag::kSeekMissingPrefix]),
        backwards_(worker.settings[flag::kReverseIterator]) {
    if (seeker_.options.auto_prefix_mode && !backwards_)
      bounded_prefix_ = PrefixSize(worker.settings);
    if (!seeker_.options.tailing) return;
    for (rocksdb::ColumnFamilyHandle* family : worker.store.families())
      tailing_.push_back(seeker_.NewIterator(family));
  }

  Outcome Step() {
    const uint64_t number = keys_.chooser().Next();
    Key key = keys_.At(number);
    if (misses_ && key.bytes.size() > kMissedByte) {
      missing_.assign(key.bytes.data(), key.bytes.size())[kMissedByte] = '1';
      key.bytes = missing_;
    }
    if (!tailing_.empty())
      return seeker_.Scan(*tailing_[key.family_index], key.bytes, nexts_, reverse_);
    if (distance_ > 0) {
      BoundByDistance(number);
    } else if (bounded_prefix_ > 0) {
      BoundByPrefix(key.bytes);
    }
    return seeker_.Scan(key, nexts_, reverse_);
  }

 private:
  static constexpr size_t kMissedByte = 8;

  void BoundByDistance(uint64_t number) {
    const uint64_t limit = backwards_ ? number - std::min(number, distance_)
                                      : std::min(keys_.count(), number + distance_);
    bound_ = keys_.At(limit, 1).bytes;
    (backwards_ ? seeker_.options.iterate_lower_bound : seeker_.options.iterate_upper_bound) =
        &bound_;
  }

  // As in db_bench, the last byte does not carry, so a prefix that ends in 0xff finds nothing.
  void BoundByPrefix(const rocksdb::Slice& key) {
    next_prefix_.assign(key.data(), std::min(bounded_prefix_, key.size()));
    ++next_prefix_.back();
    bound_ = next_prefix_;
    seeker_.options.iterate_upper_bound = &bound_;
  }

  uint64_t distance_;
  bool misses_, backwards_;
  size_t bounded_prefix_ = 0;
  std::string missing_, next_prefix_;
  rocksdb::Slice bound_;
  std::vector<std::unique_ptr<rocksdb::Iterator>> tailing_;  // One for each column family.
};

// Passes over each column family once.
template <bool kReverse>
class Scanner {
 public:
  explicit Scanner(Worker& worker) : seeker_(worker), families_(worker.store.families()) {}

  Outcome Step() {
    if (entry_) kReverse ? entry_->Prev() : entry_->Next();
    while (!entry_ || !entry_->Valid()) {
      if (entry_) Check(entry_->status(), "scan");
      if (next_family_ == families_.size()) return kNoWorkLeft;
      entry_ = seeker_.NewIterator(families_[next_family_++]);
      kReverse ? entry_->SeekToLast() : entry_->SeekToFirst();
    }
    return {.bytes = static_cast<int64_t>(entry_->key().size() + entry_->value().size()),
            .moves = 1};
  }

 private:
  Seeker seeker_;
  const std::vector<rocksdb::ColumnFamilyHandle*>& families_;
  size_t next_family_ = 0;
  std::unique_ptr<rocksdb::Iterator> entry_;
};

struct IteratorMaker {
  explicit IteratorMaker(Worker& worker) : seeker(worker), family(worker.store.families()[0]) {}
  Outcome Step() {
    seeker.NewIterator(family);
    return {};
  }
  Seeker seeker;
  rocksdb::ColumnFamilyHandle* family;
};

// Writes every key before it is timed, then walks them with one iterator: a seek, seek_nexts steps
// and a seek to where it stands.
class OrderedSeeker {
 public:
  explicit OrderedSeeker(Worker& worker)
      : keys_(worker.store, worker.settings, worker.seed),
        nexts_(worker.settings[flag::kSeekNexts]) {
    Batch batch(worker);
    for (uint64_t number = 0; number < keys_.count(); ++number)
      batch.Write<Change::kPut>(keys_.At(number));
    seeker_.emplace(worker);
    for (rocksdb::ColumnFamilyHandle* family : worker.store.families())
      entries_.push_back(seeker_->NewIterator(family));
  }

  Outcome Step() {
    if (next_ == keys_.count()) return kNoWorkLeft;
    const uint64_t steps = std::min(nexts_, keys_.count() - 1 - next_);
    const Outcome first = SeekTo(next_, steps);
    next_ += steps;
    const int64_t found = first.found + SeekTo(next_++, 0).found;
    return {.ops = 2 + first.moves, .lookups = 2, .found = found, .moves = first.moves};
  }

 private:
  Outcome SeekTo(uint64_t number, uint64_t steps) {
    const Key key = keys_.At(number);
    return seeker_->Scan(*entries_[key.family_index], key.bytes, static_cast<int64_t>(steps),
                         false);
  }

  Keys keys_;
  uint64_t nexts_, next_ = 0;
  std::optional<Seeker> seeker_;
  std::vector<std::unique_ptr<rocksdb::Iterator>> entries_;
};

class MultiScanner {
 public:
  static int64_t Length(const Settings& settings) {
    return settings[flag::kSeekNexts] > 0 ? settings[flag::kSeekNexts] : 50;
  }
  // db_bench's reads counts entries here.
  static int64_t Quota(const Settings& settings) {
    return std::max<int64_t>(
        1, ReadQuota(settings) / (Length(settings) * settings[flag::kMultiscanSize]));
  }
  static void Validate(const Settings& settings) {
    MakeMultiScanCall(settings);
    if (settings[flag::kKeysPerPrefix] > 0 || settings[flag::kNumColumnFamilies] > 1 ||
        settings[flag::kUseExistingKeys] || settings.Has(flag::kKeySample)) {
      throw InputError(
          "multiscan needs numbered keys in one column family, without keys_per_prefix");
    }
  }

  explicit MultiScanner(Worker& worker)
      : store_(worker.store),
        scan_(MakeMultiScanCall(worker.settings)),
        bounds_(2 * worker.settings[flag::kMultiscanSize]),
        keys_(worker.store, worker.settings, worker.seed, bounds_.size()),
        random_(worker.seed),
        length_(Length(worker.settings)),
        period_(length_ + worker.settings[flag::kMultiscanStride]),
        starts_(keys_.count() - std::min(keys_.count() - 1, period_ * bounds_.size() / 2)) {}

  Outcome Step() {
    uint64_t start = random_.Below(starts_);
    for (size_t i = 0; i < bounds_.size(); i += 2, start += period_) {
      bounds_[i] = keys_.At(start, i).bytes;
      bounds_[i + 1] = keys_.At(start + length_, i + 1).bytes;
    }
    const ScanTotals read = scan_(store_.db(), store_.config().read, bounds_);
    return {.bytes = read.bytes,
            .lookups = static_cast<int64_t>(length_ * bounds_.size() / 2),
            .found = read.entries,
            .moves = read.entries};
  }

 private:
  const Store& store_;
  MultiScanCall scan_;
  std::vector<rocksdb::Slice> bounds_;
  Keys keys_;
  Random random_;
  uint64_t length_, period_, starts_;
};

Benchmark OnePass(Benchmark benchmark) {
  benchmark.info.timed = false;
  benchmark.foreground.spread = Spread::kInTurn;
  return benchmark;
}

}  // namespace

std::vector<Benchmark> ScanBenchmarks() {
  constexpr auto kSeeking = DriveEither<RangeReader, FeaturedRangeReader>;
  const Benchmark seek =
      Reading("seekrandom", "Seeks a new iterator to a random key, and reads seek_nexts entries.",
              kSeeking);
  const Benchmark forward = Reading("fwdrange", "seekrandom, as benchmark.sh runs it.", kSeeking,
                                    {{flag::kSeekNexts, "10"}});
  const Benchmark backward = Reading("revrange", "The same, backwards.", kSeeking,
                                     {{flag::kSeekNexts, "10"}, {flag::kReverseIterator, "1"}});
  const Benchmark making =
      Reading("newiterator", "Makes an iterator and deletes it.", Drive<IteratorMaker>);
  Benchmark multiscan = Reading("multiscan",
                                "Scans multiscan_size ranges in each call of NewMultiScan, from "
                                "RocksDB 10.6. reads counts entries.",
                                Drive<MultiScanner>);
  multiscan.foreground.quota = MultiScanner::Quota;
  multiscan.validate = MultiScanner::Validate;
  multiscan.finds = Finds::kSome;
  return {
      seek,
      forward,
      backward,
      OnePass(
          Reading("readseq", "Scans from the first key. Counts entries.", Drive<Scanner<false>>)),
      OnePass(Reading("readreverse", "Scans from the last key.", Drive<Scanner<true>>)),
      LoadingCache("readtocache", "readseq over num entries, in one thread.",
                   Drive<Scanner<false>>),
      multiscan,
      making,
      WithWriter(seek, "seekrandomwhilewriting"),
      WithWriter(forward, "fwdrangewhilewriting"),
      WithWriter(backward, "revrangewhilewriting"),
      WithWriter(seek, "seekrandomwhilemerging", Change::kMerge),
      WithWriter(making, "newiteratorwhilewriting"),
      {.info = {.name = "fillseekseq",
                .help =
                    "Writes every key, untimed, then seeks to each in order with one iterator."},
       .foreground = {"reader", Drive<OrderedSeeker>}}};
}

}  // namespace rocksbench::driver
