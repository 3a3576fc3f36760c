#include "driver/workloads/mixes/mixed_keys.h"

#include "base/error.h"

namespace rocksbench::driver {

MixedKeys::MixedKeys(Worker& worker, const Mix& mix, Keys& keys)
    : keys_(keys),
      random_(worker.seed + 4),
      insertions_(worker.shared.Get<Insertions>()),
      sampled_(worker.store.sample() != nullptr),
      follows_inserts_(mix.weights[Mix::kInsert] > 0 && !sampled_ && mix.family_weights.empty() &&
                       worker.settings[flag::kKeyDistribution] == "latest") {
  if (mix.family_weights.empty()) return;
  families_.emplace(mix.family_weights);
  if (!sampled_) return;
  if (mix.family_weights.size() != keys.family_count())
    throw InputError("column_family_weights needs a weight for each of the {} column families",
                     keys.family_count());
  const std::vector<KeySample::Entry>& sample = worker.store.sample()->keys();
  for (uint32_t family = 0; family <= keys.family_count(); ++family) {
    family_starts_.push_back(
        std::ranges::lower_bound(sample, family, {}, &KeySample::Entry::family) - sample.begin());
    if (family > 0 && family_starts_[family - 1] == family_starts_[family] &&
        mix.family_weights[family - 1] > 0) {
      throw InputError("the sample has no key of the column family {}; give it the weight 0",
                       worker.store.families()[family - 1]->GetName());
    }
  }
}

uint64_t MixedKeys::InDrawnFamily(uint64_t number) {
  const size_t family = families_->Next(random_);
  if (sampled_) {
    const uint64_t size = family_starts_[family + 1] - family_starts_[family];
    return family_starts_[family] + static_cast<uint64_t>(Uint128{number} * size / keys_.count());
  }
  number = number - number % keys_.family_count() + family;
  return number < keys_.count() ? number : number - keys_.family_count();
}

uint64_t MixedKeys::Recent() {
  const uint64_t inserted = insertions_.count.load(std::memory_order_relaxed);
  const uint64_t position = Loaded() + inserted;
  return position < keys_.count() ? position : insertions_.first + (position - keys_.count());
}

Key MixedKeys::New() {
  const uint64_t number =
      insertions_.first + insertions_.count.fetch_add(1, std::memory_order_relaxed);
  if (!sampled_)
    return keys_.At(families_ ? number * keys_.family_count() + families_->Next(random_) : number);
  // Among a user's own keys, a new one lies right after an old one.
  Key key = keys_.At(Loaded());
  new_key_.assign(key.bytes.data(), key.bytes.size()).append(sizeof number, '\0');
  EncodeKey(number, &new_key_[key.bytes.size()], sizeof number);
  key.bytes = new_key_;
  return key;
}

}  // namespace rocksbench::driver
