#pragma once

#include <endian.h>

#include <cstring>

#include "driver/data/key_chooser.h"
#include "driver/db/store.h"

namespace rocksbench::driver {

// Writes db_bench's key for `number` over a buffer that is already padded with '0'.
inline void EncodeKey(uint64_t number, char* key, size_t size) {
  const uint64_t big_endian = htobe64(number);
  if (size >= sizeof big_endian) [[likely]] {
    std::memcpy(key, &big_endian, sizeof big_endian);
  } else {
    std::memcpy(key, reinterpret_cast<const char*>(&big_endian) + sizeof big_endian - size, size);
  }
}

struct Key {
  rocksdb::ColumnFamilyHandle* family;
  rocksdb::Slice bytes;
};

// One thread's source of keys: db_bench's, or those of a sample. A key stays valid until its slot
// is used again.
class Keys {
 public:
  Keys(const Store& store, const Settings& settings, uint64_t seed, size_t slots = 1)
      : sample_(store.sample()),
        families_(store.families()),
        family_count_(sample_ ? families_.size() : settings[flag::kNumColumnFamilies]),
        size_(sample_ ? 0 : settings[flag::kKeySize]),
        chooser_(settings, sample_ ? sample_->keys().size() : settings[flag::kNum], seed),
        // The slack keeps another thread's buffer off this one's cache lines.
        buffer_(slots * size_ + 64, '0') {}

  Key Random(size_t slot = 0) { return At(chooser_.Next(), slot); }

  Key At(uint64_t number, size_t slot = 0) {
    if (sample_ != nullptr) [[unlikely]] {
      const KeySample::Entry& entry = sample_->keys()[number % sample_->keys().size()];
      return {families_.at(entry.family), sample_->Bytes(entry)};
    }
    char* key = &buffer_[slot * size_];
    EncodeKey(number, key, size_);
    return {families_[family_count_ == 1 ? 0 : number % family_count_], {key, size_}};
  }

  size_t family_count() const { return family_count_; }

 private:
  const KeySample* sample_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  size_t family_count_;
  size_t size_;
  KeyChooser chooser_;
  std::string buffer_;
};

}  // namespace rocksbench::driver
