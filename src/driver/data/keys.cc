#include "driver/data/keys.h"

#include "base/error.h"

namespace rocksbench::driver {

Keys::Keys(const Store& store, const Settings& settings, uint64_t seed, size_t slots)
    : sample_(store.sample()),
      families_(store.families()),
      first_family_(families_[0]),
      family_count_(sample_ ? families_.size() : settings[flag::kNumColumnFamilies]),
      size_(sample_ ? 0 : settings[flag::kKeySize]),
      count_(sample_ ? sample_->keys().size() : settings[flag::kNum]),
      chooser_(settings, count_, seed),
      // The slack keeps another thread's buffer off this one's cache lines.
      buffer_(slots * size_ + 64, '0') {
  if (!sample_ && settings[flag::kKeysPerPrefix] > 0) {
    prefixes_ = std::max<uint64_t>(1, count_ / settings[flag::kKeysPerPrefix]);
    prefix_size_ = PrefixSize(settings);
  }
  plain_ = family_count_ == 1 && prefixes_ == 0 && size_ >= sizeof(uint64_t);
}

Key Keys::Composed(uint64_t number, size_t slot) {
  if (sample_ != nullptr) {
    const KeySample::Entry& entry = sample_->keys()[number % count_];
    return {families_.at(entry.family), sample_->Bytes(entry), entry.family};
  }
  char* key = &buffer_[slot * size_];
  if (prefixes_ > 0) EncodeKey(number % prefixes_, key, prefix_size_);
  EncodeKey(number, key + prefix_size_, size_ - prefix_size_);
  const auto family = static_cast<uint32_t>(family_count_ == 1 ? 0 : number % family_count_);
  return {families_[family], {key, size_}, family};
}

size_t PrefixSize(const Settings& settings) {
  return settings.Has(flag::kPrefixSize) ? settings[flag::kPrefixSize] : 0;
}

void RequireDistinctKeys(const Settings& settings) {
  const int64_t key_size = settings[flag::kKeySize];
  const int64_t keys = settings[flag::kNum];
  if (key_size < 8 && keys > int64_t{1} << (8 * key_size)) {
    throw InputError("key_size={} holds only {} distinct keys, but num is {}; raise key_size",
                     key_size, int64_t{1} << (8 * key_size), keys);
  }
  const auto prefix_size = static_cast<int64_t>(PrefixSize(settings));
  if (settings[flag::kKeysPerPrefix] > 0 && prefix_size > key_size) {
    throw InputError("keys_per_prefix puts a prefix of {} bytes in a key of {}; raise key_size",
                     prefix_size, key_size);
  }
  if (settings[flag::kSeekMissingPrefix] && std::min(prefix_size, key_size) <= 8) {
    throw InputError(
        "seek_missing_prefix changes a prefix's ninth byte; raise prefix_size above 8");
  }
}

}  // namespace rocksbench::driver
