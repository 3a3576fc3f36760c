#pragma once

#include <rocksdb/db.h>

#include <span>
#include <string>
#include <vector>

namespace rocksbench::driver {

// Keys and values drawn from a user's own database.
class KeySample {
 public:
  static constexpr uint32_t kAnyFamily = INT32_MAX;  // Of a value.

  struct Entry {
    size_t offset;
    uint32_t size;
    uint32_t family;  // Its position among the database's column families.
  };

  // Scans the database and writes a uniform sample of at most `limit` keys. Returns their number.
  static size_t Write(rocksdb::DB& db, std::span<rocksdb::ColumnFamilyHandle* const> families,
                      size_t limit, const std::string& path);

  explicit KeySample(const std::string& path);
  // Every key that the database holds, and no values.
  KeySample(rocksdb::DB& db, std::span<rocksdb::ColumnFamilyHandle* const> families);

  const std::vector<Entry>& keys() const { return keys_; }
  const std::vector<Entry>& values() const { return values_; }
  rocksdb::Slice Bytes(const Entry& entry) const { return {&bytes_[entry.offset], entry.size}; }

 private:
  std::string bytes_;
  std::vector<Entry> keys_, values_;
};

}  // namespace rocksbench::driver
