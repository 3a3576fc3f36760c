#include <boost/random/normal_distribution.hpp>

#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

// Benchmarks that keep replacing a few keys of their own.
namespace rocksbench::driver {
namespace {

// Writes, deletes and reads keys in threes, which a snapshot must always show alike.
class TripletClient {
 public:
  explicit TripletClient(Worker& worker)
      : db_(worker.store.db()),
        reader_(worker),
        batch_(worker),
        reads_end_(worker.settings[flag::kReadwritepercent]),
        puts_end_(100 - worker.settings[flag::kDeletepercent]) {}

  Outcome Step() {
    const Key key = reader_.keys.Random();
    const int64_t turn = done_++ % 100;
    if (turn < reads_end_) return Read(key);
    const rocksdb::Slice value = batch_.values.Next();
    for (const char suffix : kSuffixes) {
      const Key member = Member(key, suffix);
      turn < puts_end_ ? batch_.Add<Change::kPut>(member, value)
                       : batch_.Add<Change::kDelete>(member);
    }
    batch_.Write();
    return {};
  }

 private:
  static constexpr std::string_view kSuffixes = "012";

  Key Member(const Key& key, char suffix) {
    member_.assign(key.bytes.data(), key.bytes.size()).push_back(suffix);
    return {key.family, member_};
  }

  Outcome Read(const Key& key) {
    rocksdb::ManagedSnapshot snapshot(&db_);
    reader_.options.snapshot = snapshot.snapshot();
    int64_t found = 0;
    for (const char suffix : kSuffixes) {
      reader_.Get(Member(key, suffix), [&](const rocksdb::Slice& value) {
        if (found == 0) first_value_.assign(value.data(), value.size());
        if (value == first_value_) ++found;
      });
    }
    if (found % std::ssize(kSuffixes) != 0)
      throw RunError("data check failed: a snapshot shows only part of a write batch");
    return {.lookups = 1, .found = found > 0};
  }

  rocksdb::DB& db_;
  PointReader reader_;
  Batch batch_;
  int64_t reads_end_, puts_end_, done_ = 0;
  std::string member_, first_value_;
};

// Each of numdistinct rows has one live key, which moves on through 50, as an index entry does.
template <Change kDeletion>
class KeyReplacer {
 public:
  static bool Asked(const Worker& worker) { return worker.settings[flag::kUseSingleDeletes]; }

  explicit KeyReplacer(Worker& worker)
      : keys_(worker.store, worker.settings, worker.seed),
        batch_(worker),
        random_(worker.seed),
        versions_(worker.settings[flag::kNumdistinct]),
        normal_(static_cast<double>(versions_.size()) / 2, worker.settings[flag::kStddev]) {
    for (size_t row = 0; row < versions_.size(); ++row) batch_.Write<Change::kPut>(KeyOf(row));
    snapshot_.emplace(&worker.store.db());
  }

  Outcome Step() {
    const auto row = static_cast<size_t>(
        std::clamp(normal_(random_), 0.0, static_cast<double>(versions_.size() - 1)));
    batch_.Write<kDeletion>(KeyOf(row));
    versions_[row] = (versions_[row] + 1) % kVersions;
    batch_.Write<Change::kPut>(KeyOf(row), rocksdb::Slice());
    return {};
  }

 private:
  static constexpr uint64_t kVersions = 50;

  Key KeyOf(size_t row) { return keys_.At(row * kVersions + versions_[row]); }

  Keys keys_;
  Batch batch_;
  Random random_;
  std::vector<uint8_t> versions_;
  boost::random::normal_distribution<double> normal_;
  std::optional<rocksdb::ManagedSnapshot> snapshot_;
};

}  // namespace

std::vector<Benchmark> ReplacementBenchmarks() {
  return {
      {.info = {.name = "randomwithverify",
                .help = "Gets, writes and deletes numdistinct keys in threes, and checks that each "
                        "three agree."},
       .foreground = {"client", Drive<TripletClient>, LargerOfReadsAndWrites},
       .finds = Finds::kAnyShare,
       .adjust =
           [](const Settings& settings) {
             return DrawingFrom(settings, settings[flag::kNumdistinct]);
           },
       .validate =
           [](const Settings& settings) {
             if (settings[flag::kReadwritepercent] + settings[flag::kDeletepercent] > 100)
               throw InputError(
                   "readwritepercent and deletepercent add up to more than 100; lower one");
           }},
      {.info =
           {.name = "randomreplacekeys",
            .help =
                "Deletes a key and writes its successor, num times, under a snapshot. One thread.",
            .timed = true,
            .starts_empty = true},
       .foreground = {"writer",
                      DriveEither<KeyReplacer<Change::kDelete>, KeyReplacer<Change::kSingleDelete>>,
                      [](const Settings& settings) { return settings[flag::kNum]; }, 1}}};
}

}  // namespace rocksbench::driver
