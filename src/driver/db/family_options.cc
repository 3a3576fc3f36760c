#include "driver/db/family_options.h"

#include <rocksdb/compaction_filter.h>

#include <algorithm>

#include "base/text.h"
#include "driver/db/build_info.h"
#include "driver/db/chosen_options.h"
#include "driver/db/options.h"
#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

class KeepFilter : public rocksdb::CompactionFilter {
 public:
  bool Filter(int /*level*/, const rocksdb::Slice& /*key*/, const rocksdb::Slice& /*value*/,
              std::string* /*new_value*/, bool* /*changed*/) const override {
    return false;
  }
  const char* Name() const override { return "KeepFilter"; }
};

void ApplyMinLevelToCompress(const Settings& settings, rocksdb::ColumnFamilyOptions& family) {
  const int64_t first_compressed = settings[flag::kMinLevelToCompress];
  if (first_compressed < 0) return;
  if (!settings[flag::kCompressionPerLevel].empty()) {
    throw InputError(
        "min_level_to_compress and compression_per_level both pick each level's codec; give only "
        "one");
  }
  family.compression_per_level.assign(family.num_levels, family.compression);
  std::fill_n(family.compression_per_level.begin(),
              std::min<int64_t>(first_compressed, family.num_levels), rocksdb::kNoCompression);
}

void ChooseTableFormat(const Settings& settings, rocksdb::ColumnFamilyOptions& family) {
  if (settings[flag::kUsePlainTable]) {
    rocksdb::PlainTableOptions plain;
    plain.user_key_len = settings[flag::kKeySize];
    if (settings.Has(flag::kBloomBits) && settings[flag::kBloomBits] >= 0)
      plain.bloom_bits_per_key = static_cast<int>(settings[flag::kBloomBits]);
    family.table_factory.reset(rocksdb::NewPlainTableFactory(plain));
  } else if (settings[flag::kUseCuckooTable]) {
    rocksdb::CuckooTableOptions cuckoo;
    cuckoo.hash_table_ratio = settings[flag::kCuckooHashRatio];
    cuckoo.identity_as_first_hash = settings[flag::kIdentityAsFirstHash];
    family.table_factory.reset(rocksdb::NewCuckooTableFactory(cuckoo));
  }
}

// For the first unknown name in an option string.
std::string SuggestOptionName(const std::string& option_string, const TextMap& known) {
  std::vector<std::string> names;
  for (const auto& [name, value] : known) names.push_back(name);
  for (const auto& [name, value] : NamedOptionsIn(option_string)) {
    if (known.contains(name)) continue;
    if (known.contains(std::string(kTablePrefix) + name)) {
      return fmt::format(" Table options go inside braces: block_based_table_factory={{{}={}}}.",
                         name, value);
    }
    return Suggest(name, names);
  }
  return "";
}

std::shared_ptr<rocksdb::Cache> BlockCacheOf(const rocksdb::Options& options) {
  return TableOptions(options) == nullptr ? nullptr : TableOptions(options)->block_cache;
}

// The string comes last, but it may not overrule a flag that was given.
void ApplyOptionString(const Settings& settings, rocksdb::Options& options) {
  const std::string text = settings[flag::kOptions];
  if (text.empty()) return;
  const TextMap before = NamedOptions(options);
  const auto cache_before = BlockCacheOf(options);
  const auto paths_before = std::tuple(options.wal_dir, options.db_log_dir);
  rocksdb::Options changed;
  const rocksdb::Status status =
      rocksdb::GetOptionsFromString(StrictParsing(), options, text, &changed);
  if (!status.ok()) {
    throw InputError("RocksDB {} refuses options: {}.{}", LibraryRelease(), status.ToString(),
                     SuggestOptionName(text, before));
  }
  options = changed;
  if (TableOptions(options) != nullptr &&
      (BlockCacheOf(options) != cache_before || TableOptions(options)->no_block_cache)) {
    throw InputError("options sets the block cache; use cache_size and cache_type instead");
  }
  if (std::tuple(options.wal_dir, options.db_log_dir) != paths_before) {
    throw InputError("options may not name folders; use the flag wal_dir");
  }
  const ChosenOptions chosen(settings.Unwatched(),
                             {OptionScope::kDatabase, OptionScope::kFamily, OptionScope::kTable});
  for (const std::string& name : ChangedOptions(before, NamedOptions(options))) {
    std::optional<std::string> given = chosen.GivenFlag(name);
    if (name == "compression_per_level" && settings.Given(flag::kMinLevelToCompress))
      given = flag::kMinLevelToCompress.name;
    if (name == "db_write_buffer_size" && settings.Given(flag::kDbWriteBufferSize)) given = name;
    if (given) {
      throw InputError("options sets {}, which the flag {} sets too; use the flag alone", name,
                       *given);
    }
  }
}

void RequireCodecs(const rocksdb::Options& options) {
  for (const rocksdb::CompressionType codec : options.compression_per_level) RequireCodec(codec);
  if (options.compression_per_level.empty()) RequireCodec(options.compression);
  RequireCodec(options.bottommost_compression);
  RequireCodec(options.blob_compression_type);
}

// Without these, RocksDB takes another memtable in silence, or fails at the first flush.
void RequireCompanions(const rocksdb::Options& options) {
  const auto* plain = options.table_factory->GetOptions<rocksdb::PlainTableOptions>();
  const bool hashes = std::string_view(options.memtable_factory->Name()).starts_with("Hash") ||
                      (plain != nullptr && plain->hash_table_ratio > 0);
  if (hashes && !options.prefix_extractor)
    throw InputError("hash memtables and plain tables find keys by their prefix; set prefix_size");
  if (options.table_factory->GetOptions<rocksdb::CuckooTableOptions>() != nullptr &&
      !options.allow_mmap_reads) {
    throw InputError("cuckoo tables are read only through mmap; set mmap_read=1");
  }
}

}  // namespace

void ConfigureFamily(const Settings& settings, rocksdb::DBOptions& db,
                     rocksdb::ColumnFamilyOptions& family) {
  ChosenOptions(settings, {OptionScope::kFamily}).ApplyTo(family);
  ApplyMinLevelToCompress(settings, family);
  if (settings[flag::kUseKeepFilter]) {
    static const KeepFilter keep;
    family.compaction_filter = &keep;
  }
  ChooseTableFormat(settings, family);
  if (TableOptions(family) != nullptr) {
    rocksdb::BlockBasedTableOptions table = *TableOptions(family);
    ChosenOptions(settings, {OptionScope::kTable}).ApplyTo(table);
    table.no_block_cache = false;
    family.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  }
  rocksdb::Options options(db, family);
  ApplyOptionString(settings, options);
  RequireCodecs(options);
  RequireCompanions(options);
  db = rocksdb::DBOptions(options);
  family = rocksdb::ColumnFamilyOptions(options);
}

}  // namespace rocksbench::driver
