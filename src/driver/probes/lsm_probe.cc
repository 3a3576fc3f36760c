#include "driver/probes/lsm_probe.h"

#include <rocksdb/table_properties.h>

#include <cmath>
#include <filesystem>

#include "driver/db/release.h"
#include "driver/db/status.h"
#include "driver/loop/clock.h"

namespace rocksbench::driver {
namespace {

double CounterOrZero(const LsmCounters& counters, const std::string& key) {
  const auto found = counters.find(key);
  return found == counters.end() ? 0 : found->second;
}

// Each level's files, size and the codecs that its files really use.
std::map<int, LevelStats> DescribeLevels(const Store& store) {
  std::map<int, LevelStats> levels;
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    rocksdb::ColumnFamilyMetaData tree;
    std::map<std::string, std::string> codec_by_file;
    const auto read_codecs = [&] {
      rocksdb::TablePropertiesCollection tables;
      Check(store.db().GetPropertiesOfAllTables(family, &tables), "read table properties");
      for (const auto& [path, table] : tables) {
        codec_by_file[std::filesystem::path(path).filename()] = CodecName(table->compression_name);
      }
    };
    // Read on both sides, since a compaction may replace files in between.
    read_codecs();
    store.db().GetColumnFamilyMetaData(family, &tree);
    read_codecs();
    for (const rocksdb::LevelMetaData& level : tree.levels) {
      for (const rocksdb::SstFileMetaData& file : level.files) {
        LevelStats& stats = levels[level.level];
        stats.files = stats.files.value_or(0) + 1;
        stats.size_bytes = stats.size_bytes.value_or(0) + file.size;
        const auto codec = codec_by_file.find(std::filesystem::path(file.name).filename());
        stats.codec_bytes[codec == codec_by_file.end() ? "unknown" : codec->second] += file.size;
      }
    }
  }
  return levels;
}

}  // namespace

LsmCounters ReadLsmCounters(const Store& store) {
  LsmCounters counters = ReadWriteCounters(store);
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    for (const auto& [key, value] : store.MapProperty(family, "rocksdb.cfstats")) {
      constexpr std::string_view kOldPrefix = "io_stalls.";
      const std::string_view name =
          std::string_view(key).substr(key.starts_with(kOldPrefix) ? kOldPrefix.size() : 0);
      counters[std::string(CurrentStallName(name))] += std::strtod(value.c_str(), nullptr);
    }
  }
  counters["l0_compaction_bytes"] = store.jobs().l0_compaction_bytes;
  counters["seconds"] = ToSeconds(Clock::Now());
  return counters;
}

LsmStats LsmStatsBetween(const Store& store, const LsmCounters& before, const LsmCounters& after) {
  const auto change = [&](const std::string& key) {
    return CounterOrZero(after, key) - CounterOrZero(before, key);
  };
  const auto count = [&](const std::string& key) { return std::llround(change(key)); };
  const auto bytes = [&](const std::string& key) { return std::llround(change(key) * 0x1p30); };

  LsmStats stats{
      .ingest_bytes = count("db.user_bytes_written"),
      .keys_written = count("db.user_keys_written"),
      .seconds = change("seconds"),
      .stall_seconds = StallSecondsBetween(before, after),
      .stalls = 0,
      .pending_compaction_bytes = store.IntProperty("rocksdb.estimate-pending-compaction-bytes"),
      .size_bytes = 0,
      .blob_size_bytes = store.IntProperty("rocksdb.live-blob-file-size"),
      .blob_read_bytes = bytes("compaction.Sum.RblobGB"),
      .blob_write_bytes = bytes("compaction.Sum.WblobGB")};
  for (const auto& [name, total] : after) {
    if (!IsStallCause(name) || count(name) == 0) continue;
    stats.stall_causes[name] = count(name);
    *stats.stalls += count(name);
  }

  std::map<int, LevelStats> contents = DescribeLevels(store);
  int level_count = 0;
  for (const auto& family : store.config().families)
    level_count = std::max(level_count, family.options.num_levels);
  int64_t written = 0;
  int64_t written_to_l0 = 0;
  for (int number = 0; number < level_count; ++number) {
    const std::string row = fmt::format("compaction.L{}.", number);
    LevelStats& level = contents[number];
    level.level = fmt::format("L{}", number);
    level.files = level.files.value_or(0);
    level.size_bytes = level.size_bytes.value_or(0);
    level.read_bytes = bytes(row + "ReadGB");
    level.write_bytes = bytes(row + "WriteGB") + bytes(row + "WblobGB");
    level.moved_bytes = bytes(row + "MovedGB");
    level.jobs = count(row + "CompCount");
    level.seconds = change(row + "CompSec");
    level.cpu_seconds = change(row + "CompMergeCPU");
    if (level.files == 0 && level.jobs == 0 && level.moved_bytes <= 0) continue;
    // RocksDB drops the row of an emptied level that only ever had files moved through it.
    level.moved_bytes = std::max<int64_t>(0, *level.moved_bytes);
    written += *level.write_bytes;
    if (number == 0) written_to_l0 = *level.write_bytes;
    *stats.size_bytes += *level.size_bytes;
    stats.levels.push_back(level);
  }
  stats.flush_bytes = std::max<int64_t>(0, written_to_l0 - count("l0_compaction_bytes"));
  stats.compaction_bytes = written - *stats.flush_bytes;
  if (stats.ingest_bytes > 0) stats.w_amp = static_cast<double>(written) / *stats.ingest_bytes;
  return stats;
}

TreeShape ReadTreeShape(const Store& store) {
  TreeShape shape{.debt_bytes = store.IntProperty("rocksdb.estimate-pending-compaction-bytes"),
                  .blob_bytes = store.IntProperty("rocksdb.live-blob-file-size")};
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    for (const auto& [key, value] : store.MapProperty(family, "rocksdb.cfstats")) {
      constexpr std::string_view kLevel = "compaction.L";
      if (key == "compaction.L0.NumFiles") shape.l0_files += std::llround(std::stod(value));
      if (!key.starts_with(kLevel) || !key.ends_with(".SizeBytes") ||
          std::isdigit(static_cast<unsigned char>(key[kLevel.size()])) == 0)
        continue;
      const size_t level = std::stoul(key.substr(kLevel.size()));
      shape.level_bytes.resize(std::max(shape.level_bytes.size(), level + 1));
      shape.level_bytes[level] += std::llround(std::stod(value));
    }
  }
  return shape;
}

LsmCounters ReadWriteCounters(const Store& store) {
  LsmCounters counters = {{"stall_condition_seconds", store.stalls().Seconds()}};
  for (const auto& [key, value] : store.MapProperty(store.families()[0], "rocksdb.dbstats")) {
    counters[key] = std::strtod(value.c_str(), nullptr);
  }
  return counters;
}

double StallSecondsBetween(const LsmCounters& before, const LsmCounters& after) {
  const auto change = [&](const char* key) { return after.at(key) - before.at(key); };
  const double own = change("db.user_write_stall_micros") / 1e6;
  return IsCorruptStallTime(own) ? change("stall_condition_seconds") : own;
}

}  // namespace rocksbench::driver
