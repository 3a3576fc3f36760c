#include "driver/data/key_sample.h"

#include <algorithm>
#include <cstring>

#include "driver/data/random.h"
#include "driver/db/status.h"

// The file is a run of entries: a 32-bit family (with kValueBit for a value), a 32-bit size, bytes.
namespace rocksbench::driver {
namespace {

constexpr uint32_t kValueBit = 1U << 31;
using SampleHeader = std::array<uint32_t, 2>;

// Each entry offered has the same chance of being kept.
struct Reservoir {
  void Offer(uint32_t family, const rocksdb::Slice& bytes) {
    const size_t slot = offered < limit ? offered : random.Below(offered + 1);
    ++offered;
    if (slot == kept.size() && slot < limit) kept.emplace_back();
    if (slot < limit) kept[slot] = {family, bytes.ToString()};
  }
  size_t limit;
  size_t offered = 0;
  Random random{1};
  std::vector<std::pair<uint32_t, std::string>> kept;
};

template <class Visit>
void VisitEntries(rocksdb::DB& db, std::span<rocksdb::ColumnFamilyHandle* const> families,
                  Visit visit) {
  rocksdb::ReadOptions scan;
  scan.fill_cache = false;
  scan.total_order_seek = true;
  for (uint32_t family = 0; family < families.size(); ++family) {
    const std::unique_ptr<rocksdb::Iterator> entry(db.NewIterator(scan, families[family]));
    for (entry->SeekToFirst(); entry->Valid(); entry->Next()) visit(family, *entry);
    Check(entry->status(), "scan");
  }
}

}  // namespace

size_t KeySample::Write(rocksdb::DB& db, std::span<rocksdb::ColumnFamilyHandle* const> families,
                        size_t limit, const std::string& path) {
  constexpr size_t kValues = 4096;
  constexpr size_t kValueBytes = 64 << 20;
  Reservoir keys{limit};
  std::vector<Reservoir> values(families.size(), {kValues});
  VisitEntries(db, families, [&](uint32_t family, const rocksdb::Iterator& entry) {
    keys.Offer(family, entry.key());
    values[family].Offer(family | kValueBit, entry.value());
  });
  if (keys.kept.empty()) throw InputError("the database holds no keys to sample");
  std::ranges::sort(keys.kept);

  std::string file;
  const auto append = [&](const std::pair<uint32_t, std::string>& entry) {
    const SampleHeader header = {entry.first, static_cast<uint32_t>(entry.second.size())};
    file.append(reinterpret_cast<const char*>(header.data()), sizeof header).append(entry.second);
  };
  for (Reservoir& own : values) {
    std::ranges::shuffle(own.kept, own.random);
    const size_t end = file.size() + kValueBytes / families.size();
    for (const auto& value : own.kept) {
      if (file.size() < end) append(value);
    }
  }
  std::ranges::for_each(keys.kept, append);
  Check(rocksdb::WriteStringToFile(rocksdb::Env::Default(), file, path, true),
        "write the key sample");
  return keys.kept.size();
}

KeySample::KeySample(rocksdb::DB& db, std::span<rocksdb::ColumnFamilyHandle* const> families) {
  VisitEntries(db, families, [&](uint32_t family, const rocksdb::Iterator& entry) {
    keys_.push_back({bytes_.size(), static_cast<uint32_t>(entry.key().size()), family});
    bytes_.append(entry.key().data(), entry.key().size());
  });
  if (keys_.empty())
    throw InputError(
        "use_existing_keys needs a database with keys; load one, and give use_existing_db=1");
}

KeySample::KeySample(const std::string& path) {
  const rocksdb::Status status = rocksdb::ReadFileToString(rocksdb::Env::Default(), path, &bytes_);
  size_t offset = 0;
  while (offset + sizeof(SampleHeader) <= bytes_.size()) {
    SampleHeader header;
    std::memcpy(header.data(), &bytes_[offset], sizeof header);
    offset += sizeof header;
    ((header[0] & kValueBit) != 0 ? values_ : keys_)
        .push_back({offset, header[1], header[0] & ~kValueBit});
    offset += header[1];
  }
  if (!status.ok() || offset != bytes_.size() || keys_.empty() || values_.empty()) {
    throw InputError(
        "key_sample '{}' is missing or damaged; write it with the benchmark samplekeys", path);
  }
}

}  // namespace rocksbench::driver
