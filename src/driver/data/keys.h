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
  uint32_t family_index = 0;
};

// One thread's source of keys: db_bench's, or those of a sample. A key stays valid until its slot
// is used again.
class Keys {
 public:
  Keys(const Store& store, const Settings& settings, uint64_t seed, size_t slots = 1);

  KeyChooser& chooser() { return chooser_; }
  Key Random(size_t slot = 0) { return At(chooser_.Next(), slot); }

  Key At(uint64_t number, size_t slot = 0) {
    if (!plain_) [[unlikely]]
      return Composed(number, slot);
    char* key = &buffer_[slot * size_];
    EncodeKey(number, key, sizeof number);
    return {first_family_, {key, size_}};
  }

  uint64_t count() const { return count_; }
  size_t family_count() const { return family_count_; }

 private:
  Key Composed(uint64_t number, size_t slot);

  const KeySample* sample_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  rocksdb::ColumnFamilyHandle* first_family_;
  size_t family_count_;
  size_t size_;
  uint64_t count_;
  uint64_t prefixes_ = 0;  // With keys_per_prefix, a key starts with its number modulo this.
  size_t prefix_size_ = 0;
  bool plain_;  // One family, and the whole number at the start of the key.
  KeyChooser chooser_;
  std::string buffer_;
};

size_t PrefixSize(const Settings& settings);  // 0 without one.

// Throws InputError where the flags describe keys that cannot be made, or told apart.
void RequireDistinctKeys(const Settings& settings);

}  // namespace rocksbench::driver
