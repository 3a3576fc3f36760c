#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"
#include "driver/workloads/mixes/mixed_keys.h"

namespace rocksbench::driver {
namespace {

class MixedClient {
 public:
  explicit MixedClient(Worker& worker) : MixedClient(worker, Mix(worker.settings)) {}

  Outcome Step() {
    const size_t kind = kinds_.Next(random_);
    last_latencies_ = latencies_[kind];
    switch (kind) {
      case Mix::kGet:
        return reader_.Get(PerhapsAbsent(keys_.At(numbers_.ToRead()), 0));
      case Mix::kPut:
        return {.bytes = batch_.Write<Change::kPut>(keys_.At(numbers_.ToPut()))};
      case Mix::kScan:
        return seeker_.Scan(keys_.At(numbers_.ToRead()),
                            shortest_scan_ + static_cast<int64_t>(random_.Below(scan_lengths_)));
      case Mix::kDelete:
        return Delete();
      case Mix::kMultiGet:
        return MultiGet();
      case Mix::kMerge:
        return {.bytes = batch_.Write<Change::kMerge>(keys_.At(numbers_.Loaded()))};
      case Mix::kUpdate:
        return Update(reader_, batch_, keys_.At(numbers_.Loaded()));
      case Mix::kInsert:
        return {.bytes = batch_.Write<Change::kPut>(numbers_.New())};
      default:
        return DeleteRange();
    }
  }
  void Record(Nanos latency) { last_latencies_->Add(latency); }

 private:
  MixedClient(Worker& worker, const Mix& mix)
      : reader_(worker),
        keys_(reader_.keys),
        seeker_(worker),
        batch_(worker),
        numbers_(worker, mix, keys_),
        random_(worker.seed + 2),
        kinds_(mix.weights),
        absent_share_(worker.settings[flag::kAbsentFraction]),
        absent_(1, AbsentKeys(worker.store)) {
    const Settings& settings = worker.settings;
    for (size_t kind = 0; kind < Mix::kKinds; ++kind) {
      if (mix.weights[kind] > 0) latencies_[kind] = &worker.latency_by_kind[Mix::kNames[kind]];
    }
    if (mix.weights[Mix::kScan] > 0) {
      shortest_scan_ = settings[flag::kScanLength];
      scan_lengths_ += std::max<int64_t>(0, settings[flag::kScanLengthMax] - shortest_scan_);
    }
    if (mix.weights[Mix::kMultiGet] > 0) {
      multi_.emplace(worker, settings[flag::kBatchSize]);
      absent_.resize(settings[flag::kBatchSize], absent_[0]);
    }
    if (mix.weights[Mix::kDeleteRange] > 0) range_width_ = settings[flag::kRangeTombstoneWidth];
  }

  Key PerhapsAbsent(const Key& key, size_t slot) {
    return absent_share_ > 0 && random_.Fraction() < absent_share_ ? absent_[slot].After(key) : key;
  }

  Outcome MultiGet() {
    Outcome outcome = multi_->Get([this](size_t slot) {
      return PerhapsAbsent(multi_->keys.At(numbers_.ToRead(), slot), slot);
    });
    outcome.ops = 1;
    return outcome;
  }

  Outcome Delete() {
    const uint64_t number = numbers_.Loaded();
    numbers_.NoteDeleted(number);
    batch_.Write<Change::kDelete>(keys_.At(number));
    return {};
  }

  Outcome DeleteRange() {
    const uint64_t first = numbers_.Loaded();
    const uint64_t limit = std::min(keys_.count(), first + range_width_ * keys_.family_count());
    for (uint64_t number = first; number < limit; number += keys_.family_count())
      numbers_.NoteDeleted(number);
    const std::string end = keys_.At(limit).bytes.ToString();
    batch_.DeleteRange(keys_.At(first), end);
    batch_.Write();
    return {};
  }

  PointReader reader_;
  Keys& keys_;
  Seeker seeker_;
  Batch batch_;
  std::optional<MultiGetter> multi_;
  MixedKeys numbers_;
  Random random_;
  WeightedChoice kinds_;
  double absent_share_;
  std::vector<AbsentKeys> absent_;  // One for each key of a call.
  int64_t shortest_scan_ = 0;
  uint64_t scan_lengths_ = 1, range_width_ = 0;
  std::array<LatencyRecorder*, Mix::kKinds> latencies_{};
  LatencyRecorder* last_latencies_ = nullptr;
};

}  // namespace

std::vector<Benchmark> OwnMixBenchmarks() {
  Benchmark mixed = Mixing("mixed",
                           "Runs the operations of mix, in their shares. The live data keeps its "
                           "size unless it inserts.",
                           Drive<MixedClient>);
  mixed.foreground.spread = Spread::kRefused;
  mixed.validate = [](const Settings& settings) {
    if (Mix(settings).weights[Mix::kMerge] > 0) RequireMergeOperator(settings);
  };
  mixed.write_share = [](const Settings& settings) {
    std::vector<double> weights = Mix(settings).weights;
    const double all = std::ranges::fold_left(weights, 0.0, std::plus());
    weights[Mix::kGet] = weights[Mix::kScan] = weights[Mix::kMultiGet] = 0;
    return std::ranges::fold_left(weights, 0.0, std::plus()) / all;
  };
  return {mixed};
}

}  // namespace rocksbench::driver
