#include "driver/probes/data_size.h"

#include <rocksdb/sst_file_reader.h>

#include <algorithm>

#include "base/error.h"
#include "driver/db/build_info.h"
#include "driver/db/options_file.h"

namespace rocksbench::driver {

DataSize SizeOfDatabase(const std::filesystem::path& folder) {
  RequireImportable(folder);
  constexpr size_t kSampledFiles = 200;
  std::vector<std::filesystem::directory_entry> tables;
  double table_bytes = 0, log_bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path kind = file.path().extension();
    if (kind == ".log") log_bytes += file.file_size();
    if (kind == ".sst") table_bytes += tables.emplace_back(file).file_size();
  }
  std::ranges::sort(tables);
  double stored = 0, raw = 0;
  std::string failure;
  for (size_t i = 0; i < tables.size(); i += tables.size() / kSampledFiles + 1) {
    rocksdb::SstFileReader reader({});
    // A crash leaves partial files, which are no part of the database.
    if (const rocksdb::Status status = reader.Open(tables[i].path()); !status.ok()) {
      failure = status.ToString();
      table_bytes -= tables[i].file_size();
      continue;
    }
    stored += tables[i].file_size();
    raw += reader.GetTableProperties()->raw_key_size + reader.GetTableProperties()->raw_value_size;
  }
  if (stored == 0 && tables.size() > 1) {
    throw InputError(
        "RocksDB {} reads none of the table files in {}: {}. They must be block-based; if a newer "
        "release wrote them, name one with --release.",
        LibraryRelease(), folder.string(), failure);
  }
  return {static_cast<int64_t>(log_bytes + (stored > 0 ? table_bytes * raw / stored : 0))};
}

}  // namespace rocksbench::driver
