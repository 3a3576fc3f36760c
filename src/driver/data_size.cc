#include "driver/data_size.h"

#include <rocksdb/sst_file_reader.h>

#include <algorithm>

#include "driver/build_info.h"
#include "records/error.h"

namespace rocksbench::driver {

DataSize SizeOfDatabase(const std::filesystem::path& folder) {
  constexpr size_t kSampledFiles = 200;
  std::vector<std::filesystem::directory_entry> tables;
  double table_bytes = 0, other_bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path kind = file.path().extension();
    if (kind == ".log" || kind == ".blob") other_bytes += file.file_size();
    if (kind == ".sst") table_bytes += tables.emplace_back(file).file_size();
  }
  std::ranges::sort(tables);
  double stored = 0, raw = 0;
  for (size_t i = 0; i < tables.size(); i += tables.size() / kSampledFiles + 1) {
    rocksdb::SstFileReader reader({});
    if (const rocksdb::Status status = reader.Open(tables[i].path()); !status.ok()) {
      throw InputError(
          "RocksDB {} cannot read {}: {}. If a newer release wrote it, name one with --release.",
          LibraryRelease(), tables[i].path().string(), status.ToString());
    }
    stored += tables[i].file_size();
    raw += reader.GetTableProperties()->raw_key_size + reader.GetTableProperties()->raw_value_size;
  }
  return {static_cast<int64_t>(other_bytes + (stored > 0 ? table_bytes * raw / stored : 0))};
}

}  // namespace rocksbench::driver
