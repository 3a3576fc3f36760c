// Usage: open_with_options OPTIONS DB
// Opens the database with the file's options, and prints each family's block size and key count.
#include <rocksdb/convenience.h>
#include <rocksdb/db.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/options_util.h>

#include <cstdio>
#include <cstdlib>

namespace {

void Require(const rocksdb::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  std::_Exit(1);
}

// Newer releases open into a unique_ptr alone.
template <class Db, class... Arguments>
std::unique_ptr<Db> Open(Arguments&&... arguments) {
  std::unique_ptr<Db> db;
  if constexpr (requires { Db::Open(arguments..., &db); }) {
    Require(Db::Open(arguments..., &db));
  } else {
    Db* raw = nullptr;
    Require(Db::Open(arguments..., &raw));
    db.reset(raw);
  }
  return db;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  rocksdb::DBOptions options;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  Require(rocksdb::LoadOptionsFromFile(rocksdb::ConfigOptions(), argv[1], &options, &families));
  std::vector<rocksdb::ColumnFamilyHandle*> handles;
  const auto db = Open<rocksdb::DB>(options, argv[2], families, &handles);
  for (rocksdb::ColumnFamilyHandle* family : handles) {
    size_t keys = 0;
    {
      const std::unique_ptr<rocksdb::Iterator> scan(db->NewIterator({}, family));
      for (scan->SeekToFirst(); scan->Valid(); scan->Next()) ++keys;
      Require(scan->status());
    }
    const rocksdb::Options live = db->GetOptions(family);
    std::printf("%zu %zu\n",
                live.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()->block_size,
                keys);
    Require(db->DestroyColumnFamilyHandle(family));
  }
  return 0;
}
