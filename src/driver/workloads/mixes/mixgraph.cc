#include <numeric>

#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"

// db_bench's model of Facebook's workloads. As there, one uniform draw decides an operation's key,
// its kind and its size together.
namespace rocksbench::driver {
namespace {

// The generalised Pareto distribution.
struct Pareto {
  // The value that a share `tail` of all lie above, or 0 where that is no count.
  int64_t At(double tail) const {
    const double value = location + (shape == 0 ? -scale * std::log(tail)
                                                : scale * (std::pow(tail, -shape) - 1) / shape);
    return value > 0 && value < 0x1p63 ? static_cast<int64_t>(std::ceil(value)) : 0;
  }
  double location, shape, scale;
};

// Turns a uniform draw below `count` into a key: a range by its heat, and a key in it by a power
// law.
class HotKeys {
 public:
  HotKeys(const Settings& settings, uint64_t count)
      : a_(settings[flag::kKeyDistA]), b_(settings[flag::kKeyDistB]), range_size_(count) {
    if (a_ != 0 && b_ != 0) LayOutRanges(settings, count);
  }

  uint64_t At(uint64_t draw) const {
    if (a_ == 0 || b_ == 0) return draw;
    const double share = static_cast<double>(draw % range_size_) / static_cast<double>(range_size_);
    const double rank = std::ceil(std::pow(share / a_, 1 / b_));
    const uint64_t offset =
        Random(rank >= 0 && rank < 0x1p63 ? static_cast<uint64_t>(rank) : 0).Below(range_size_);
    if (ends_.empty()) return offset;
    return (std::ranges::upper_bound(ends_, draw % ends_.back()) - ends_.begin()) * range_size_ +
           offset;
  }

 private:
  void LayOutRanges(const Settings& settings, uint64_t count) {
    const double a = settings[flag::kKeyrangeDistA], b = settings[flag::kKeyrangeDistB];
    const double c = settings[flag::kKeyrangeDistC], d = settings[flag::kKeyrangeDistD];
    if (a == 0 && b == 0 && c == 0 && d == 0) return;
    const uint64_t ranges = std::clamp<uint64_t>(settings[flag::kKeyrangeNum], 1, count);
    range_size_ = count / ranges;
    // Heats become whole numbers, scaled so that the last range that has any gets 1.
    double scale = 0;
    for (uint64_t range = ranges; range >= 1; --range) {
      const double heat = a * std::exp(b * range) + c * std::exp(d * range);
      const bool warm = heat >= 1e-16;
      if (scale == 0 && warm) scale = std::floor(1 / heat) + 1;
      ends_.push_back(warm ? static_cast<uint64_t>(std::min(scale * heat, 0x1p62 / ranges)) : 0);
    }
    if (scale == 0)
      throw InputError(
          "keyrange_dist_a to keyrange_dist_d give no range any accesses; change them");
    // Every thread and every run has the same hot ranges.
    Random fixed(1);
    for (size_t i = ends_.size(); i > 1; --i) std::swap(ends_[i - 1], ends_[fixed.Below(i)]);
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  }

  double a_, b_;
  uint64_t range_size_;
  std::vector<uint64_t> ends_;  // The running total of the ranges' heats.
};

// The running totals of Gets, Puts and scans, in about a thousand.
std::array<uint64_t, 3> KindEnds(const Settings& settings) {
  const std::array weights = {settings[flag::kMixGetRatio], settings[flag::kMixPutRatio],
                              settings[flag::kMixSeekRatio]};
  const double sum = weights[0] + weights[1] + weights[2];
  if (sum == 0)
    throw InputError("mix_get_ratio, mix_put_ratio and mix_seek_ratio are all 0; raise one");
  std::array<uint64_t, 3> ends{};
  uint64_t end = 0;
  for (size_t i = 0; i < ends.size(); ++i)
    ends[i] = end += static_cast<uint64_t>(std::ceil(1000 * (weights[i] / sum)));
  return ends;
}

class GraphClient {
 public:
  explicit GraphClient(Worker& worker) : GraphClient(worker, worker.settings) {}
  ~GraphClient() {
    shared_.Count("gets", gets_);
    shared_.Count("puts", puts_);
    shared_.Count("seeks", seeks_);
  }

  Outcome Step() {
    if (sine_) [[unlikely]]
      sine_->Update();
    Keys& keys = reader_.keys;
    const uint64_t draw = keys.chooser().Next();
    const Key key = keys.At(hot_keys_.At(draw));
    const uint64_t kind = draw % kind_ends_[2];
    if (kind < kind_ends_[0]) {
      ++gets_;
      return reader_.Get(key);
    }
    const double tail = static_cast<double>(draw) / static_cast<double>(keys.count());
    if (kind >= kind_ends_[1]) {
      ++seeks_;
      return seeker_.Scan(key, scan_lengths_.At(tail) % longest_scan_);
    }
    ++puts_;
    const int64_t size = std::max<int64_t>(10, value_sizes_.At(tail));
    batch_.Write<Change::kPut>(
        key, batch_.values.OfSize(size > largest_value_ ? size % largest_value_ : size,
                                  key.family_index));
    return {};  // db_bench counts only the bytes read.
  }

 private:
  GraphClient(Worker& worker, const Settings& settings)
      : shared_(worker.shared),
        reader_(worker),
        seeker_(worker),
        batch_(worker),
        hot_keys_(settings, reader_.keys.count()),
        kind_ends_(KindEnds(settings)),
        value_sizes_{settings[flag::kValueTheta], settings[flag::kValueK],
                     settings[flag::kValueSigma]},
        scan_lengths_{settings[flag::kIterTheta], settings[flag::kIterK],
                      settings[flag::kIterSigma]},
        largest_value_(std::min<int64_t>(1 << 20, settings[flag::kMixMaxValueSize])),
        longest_scan_(settings[flag::kMixMaxScanLen]) {
    reader_.keys.chooser().DrawAsPointReads(settings);
    if (settings[flag::kSineMixRate])
      sine_.emplace(worker, flag::kSineMixRateIntervalMilliseconds, 1,
                    settings[flag::kSineMixRateNoise]);
  }

  SharedState& shared_;
  PointReader reader_;
  Seeker seeker_;
  Batch batch_;
  HotKeys hot_keys_;
  std::array<uint64_t, 3> kind_ends_;
  Pareto value_sizes_, scan_lengths_;
  int64_t largest_value_, longest_scan_;
  std::optional<SineRate> sine_;
  double gets_ = 0, puts_ = 0, seeks_ = 0;
};

}  // namespace

std::vector<Benchmark> MixGraphBenchmarks() {
  Benchmark mixgraph = Mixing(
      "mixgraph",
      "Gets, Puts and scans whose keys and sizes follow db_bench's model of Facebook's workloads.",
      Drive<GraphClient>);
  mixgraph.foreground.quota = ReadQuota;
  mixgraph.validate = [](const Settings& settings) {
    KindEnds(settings);
    const HotKeys usable(settings, settings[flag::kNum]);
  };
  mixgraph.write_share = [](const Settings& settings) {
    const double puts = settings[flag::kMixPutRatio];
    return puts > 0 ? puts / (puts + settings[flag::kMixGetRatio] + settings[flag::kMixSeekRatio])
                    : 0;
  };
  return {mixgraph};
}

}  // namespace rocksbench::driver
