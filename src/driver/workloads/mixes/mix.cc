#include "driver/workloads/mixes/mix.h"

#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench::driver {
namespace {

double TotalWeight(const std::vector<double>& weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

double ParseWeight(FlagName flag, const std::string& text) {
  double weight = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, weight).ptr != end || !(weight >= 0 && weight < 1e15))
    throw InputError("{}: '{}' is no weight; give a number from 0 up", flag.name, text);
  return weight;
}

void RequireServable(const Mix& mix, const Settings& settings) {
  const std::vector<double>& weights = mix.weights;
  if (TotalWeight(weights) == 0)
    throw InputError("mix has no operation; write mix=get=70:put=20:scan=10");
  if (!mix.family_weights.empty() && TotalWeight(mix.family_weights) == 0)
    throw InputError("column_family_weights are all 0; raise one");
  const bool sampled = settings.Has(flag::kKeySample) || settings[flag::kUseExistingKeys];
  double deleted = weights[Mix::kDelete];
  if (weights[Mix::kDeleteRange] > 0) {
    if (sampled || settings[flag::kKeysPerPrefix] > 0)
      throw InputError(
          "deleterange needs numbered keys without keys_per_prefix, so that puts can bring them "
          "back");
    deleted +=
        weights[Mix::kDeleteRange] * static_cast<double>(settings[flag::kRangeTombstoneWidth]);
  }
  if (deleted > weights[Mix::kPut]) {
    throw InputError(
        "this mix deletes {:g} keys for every {:g} that it puts, so the data would run out. Raise "
        "put, or lower the deletes or range_tombstone_width.",
        deleted, weights[Mix::kPut]);
  }
  if (weights[Mix::kInsert] > 0 && !sampled && settings[flag::kKeySize] < 8)
    throw InputError("insert needs room for new keys; raise key_size to 8 or more");
  const int64_t families = settings[flag::kNumColumnFamilies];
  if (!mix.family_weights.empty() && !sampled &&
      (std::ssize(mix.family_weights) != families || settings[flag::kNum] < families)) {
    throw InputError(
        "column_family_weights has {} weights; give one for each of num_column_families={}, and "
        "num of at least that",
        mix.family_weights.size(), families);
  }
}

}  // namespace

WeightedChoice::WeightedChoice(const std::vector<double>& weights) {
  const double total = TotalWeight(weights);
  double sum = 0;
  for (const double weight : weights) {
    sum += weight;
    if (sum >= total) break;
    ends_.push_back(static_cast<uint64_t>(sum / total * 0x1p63));
  }
}

Mix::Mix(const Settings& settings) {
  for (const std::string& item : Split(settings[flag::kMix], ':')) {
    const std::vector<std::string> pair = Split(item, '=');
    if (pair.size() != 2)
      throw InputError("cannot read '{}' in mix; write mix=get=70:put=20:scan=10", item);
    RequireKnown("operation", pair[0], {kNames.begin(), kNames.end()});
    weights[std::ranges::find(kNames, pair[0]) - kNames.begin()] +=
        ParseWeight(flag::kMix, pair[1]);
  }
  for (const std::string& item : Split(settings[flag::kColumnFamilyWeights], ':'))
    family_weights.push_back(ParseWeight(flag::kColumnFamilyWeights, item));
  RequireServable(*this, settings);
}

}  // namespace rocksbench::driver
