#include <fmt/format.h>
#include <rocksdb/version.h>
#include <unistd.h>

#include <regex>
#include <set>

#include "driver/db/call_options.h"
#include "driver/db/options.h"
#include "driver/flags/assignments.h"
#include "support/driver_fixture.h"

// What each row of the flag table claims, checked against the library.
namespace rocksbench::test {
namespace {

using namespace driver;

// Two values that RocksDB takes; empty where only a plugin would give a second one.
Args TwoValues(const Flag& flag) {
  static const std::map<std::string_view, Args> special = {
      {"block_protection_bytes_per_key", {"0", "8"}},
      {"bloom_bits", {"5", "10"}},
      {"cache_size", {"1M", "2M"}},
      {"format_version", {"4", "5"}},
      {"max_bytes_for_level_multiplier_additional", {"1,2", "1,3"}},
      {"merge_operator", {"put", "max"}},
      {"options", {"max_compaction_bytes=1G", "max_compaction_bytes=2G"}},
      {"protection_bytes_per_key", {"0", "8"}},
      {"rate_limiter_bytes_per_sec", {"1G", "2G"}},
      {"rate_limiter_refill_period_us", {"50k", "100k"}},
      {"rate_limiter_single_burst_bytes", {"1M", "2M"}},
      {"read_amp_bytes_per_bit", {"0", "32"}},
      {"write_batch_protection_bytes_per_key", {"0", "8"}}};
  if (special.contains(flag.name)) return special.at(flag.name);
  if (const auto& choices = flag.type.choices; !choices.empty()) {
    if (!choices[1].supported) return {};
    return {std::string(choices[0].name), std::string(choices[1].name)};
  }
  if (flag.type.kind == FlagType::kBool) return {"0", "1"};
  if (flag.type.kind == FlagType::kReal && flag.type.min < 1) return {"0.1", "0.2"};
  if (flag.type.kind == FlagType::kText) return {};
  if (flag.type.max == 2) return {"1", "2"};
  const double least = std::max(2.0, flag.type.min);
  return {fmt::to_string(least), fmt::to_string(2 * least)};
}

// The flags without which this one is idle, or refused.
std::string Companions(std::string_view name) {
  static const std::vector<std::pair<std::regex, std::string>> companions = {
      {std::regex("compressed_secondary_cache_.*|use_tiered_.*"),
       "--use_compressed_secondary_cache"},
      {std::regex("tiered_adm_policy"), "--use_compressed_secondary_cache --use_tiered_cache"},
      {std::regex("use_shared_block_and_blob_cache"), "--use_blob_cache"},
      {std::regex("blob_cache_.*|charge_blob_cache"),
       "--use_blob_cache --nouse_shared_block_and_blob_cache"},
      {std::regex("rate_limiter_[ars].*|rate_limit_.*"), "--rate_limiter_bytes_per_sec=1G"},
      {std::regex("hash_bucket_count"),
       "--memtablerep=prefix_hash --prefix_size=4 --noallow_concurrent_memtable_write"},
      {std::regex("use_plain_table"), "--prefix_size=4"},
      {std::regex("use_cuckoo_table"), "--mmap_read"},
      {std::regex("cuckoo_hash_ratio|identity_as_first_hash"),
       "--use_cuckoo_table --mmap_read --key_size=8"},
      {std::regex("use_ribbon_filter"), "--bloom_bits=10"},
      {std::regex("stats_level"), "--statistics"},
      {std::regex("unordered_write"), "--noenable_pipelined_write"},
      {std::regex("seek_missing_prefix"), "--prefix_size=10"}};
  for (const auto& [names, flags] : companions) {
    if (std::regex_match(name.begin(), name.end(), names)) return " " + flags;
  }
  return "";
}

bool IsUsable(const Flag& flag) {
  return flag.supported && flag.fate == Fate::kUsed && !flag.traits.managed &&
         flag.name != "async_io" && flag.name != "report_interval_seconds" &&
         !TwoValues(flag).empty();
}

TEST(OptionFlags, EachChangesTheOptionThatItNames) {
  const auto named = [](std::string_view name, const std::string& value) {
    const Configuration config = Configure(Settings(TextMap{{std::string(name), value}}));
    TextMap options = NamedOptions({config.db, config.families[0].options});
    options.merge(NamedCallOptions(config.read, config.write));
    return options;
  };
  int checked = 0;
  for (const Flag* flag : AllFlags()) {
    if (flag->option.empty() || !IsUsable(*flag)) continue;
    // RocksDB drops the first when it stands alone, and 7.8 the second. A warning says so.
    if (flag->name == "partition_filters" || flag->name == "write_dbid_to_manifest") continue;
    const Args values = TwoValues(*flag);
    const TextMap first = named(flag->name, values[0]), second = named(flag->name, values[1]);
    std::vector<std::pair<std::string, std::string>> changed;
    std::ranges::set_difference(second, first, std::back_inserter(changed));
    EXPECT_THAT(changed, testing::Contains(testing::Key(HasSubstr(std::string(MainOption(*flag))))))
        << flag->name;
    ++checked;
  }
  EXPECT_GT(checked, 200);
}

TEST(OptionFlags, EveryOptionOfTheLibraryIsAFlagByItsOwnName) {
  for (const auto& [name, option] : LibraryOptions()) EXPECT_NE(KnownFlag(name), nullptr) << name;
  EXPECT_TRUE(FindFlag("max_sequential_skip_in_iterations").traits.shapes_files);
  EXPECT_TRUE(FindFlag("block_size_deviation").traits.forces_rewrite);
  EXPECT_TRUE(FindFlag("max_open_files").traits.needed_by_load) << "as open_files is";
}

TEST(OptionFlags, EachOptionThatARemedyNamesIsAFlag) {
  const std::string source = ReadFile(SourceDir() / "src/logs/stall_remedy.cc");
  const std::regex literal("\"[^\"\n]*\""), option("[a-z0-9]+(_[a-z0-9]+)+");
  std::set<std::string> names;
  for (std::sregex_iterator text(source.begin(), source.end(), literal), end; text != end; ++text) {
    for (std::sregex_iterator name((*text)[0].first, (*text)[0].second, option); name != end;
         ++name)
      names.insert(name->str());
  }
  std::erase_if(names, [](const std::string& name) { return KnownFlag(name) != nullptr; });
  EXPECT_THAT(names, testing::ElementsAre("column_family", "stall_remedy"))
      << "which are no options";
}

class FlagTable : public DriverTest {
 protected:
  ~FlagTable() override { fs::remove_all(db_); }

  DriverRun Run(const std::string& flags) const {
    return Drive(fmt::format("{} --db={}", flags, db_.string()));
  }

  struct Leavings {
    std::vector<uintmax_t> file_sizes;
    double memtable_bytes;
  };

  // Empty when the driver refuses the flags.
  std::optional<Leavings> Load(const std::string& flags) const {
    const DriverRun run =
        Run("--benchmarks=fillrandom,flush,overwrite,flush,compact,mergerandom,memstats,flush "
            "--num=1000 "
            "--merge_operator=stringappend --bloom_bits=10 --arena_block_size=4KiB --db=" +
            db_.string() + flags);
    if (run.status != 0) return {};
    Leavings left;
    for (const auto& file : fs::directory_iterator(db_)) {
      const fs::path kind = file.path().extension();
      if (kind == ".sst" || kind == ".blob") left.file_sizes.push_back(file.file_size());
    }
    std::ranges::sort(left.file_sizes);
    const std::string label = "cur-size-active-mem-table: ";
    left.memtable_bytes = std::stod(run.out.substr(run.out.find(label) + label.size()));
    return left;
  }

  // A memtable's size decides when it is flushed. A skip list's varies a little by chance.
  static bool Alike(const Leavings& one, const Leavings& other) {
    return one.file_sizes == other.file_sizes &&
           std::abs(one.memtable_bytes / other.memtable_bytes - 1) < 0.05;
  }

  // Tries the flags together, and halves them only when that fails.
  void ExpectNoneShapes(const Leavings& without, const std::string& companions,
                        std::span<const std::string> flags) const {
    const auto with = Load(fmt::format("{} {}", companions, fmt::join(flags, " ")));
    if (with && Alike(without, *with)) return;
    ASSERT_GT(flags.size(), 1) << flags[0] << (with ? " shapes the files" : " is refused");
    ExpectNoneShapes(without, companions, flags.first(flags.size() / 2));
    ExpectNoneShapes(without, companions, flags.subspan(flags.size() / 2));
  }

  // In memory where that is possible, since hundreds of runs would wait for their syncs.
  const fs::path db_ =
      access("/dev/shm", W_OK) == 0 ? "/dev/shm" / dir_.path().filename() : dir_.path() / "db";
};

// Or two arms that differ in it would be called identical.
TEST_F(FlagTable, EachFlagThatCodeAppliesShowsInTheRecordedOptions) {
  Run("--benchmarks=levelstats");
  for (const Flag* flag : AllFlags()) {
    if (!flag->option.empty() || flag->describes_workload || !IsUsable(*flag)) continue;
    // Later releases have no such cache.
    if (flag->name == "compressed_cache_size" && ROCKSDB_MAJOR > 7) continue;
    std::vector<TextMap> recorded;
    for (const std::string& value : TwoValues(*flag)) {
      recorded.push_back(Run(fmt::format("--benchmarks=levelstats --{}={}{}", flag->name, value,
                                         Companions(flag->name)))
                             .context.options);
    }
    EXPECT_FALSE(recorded[0] == recorded[1]) << flag->name;
  }
}

// Or two arms that differ in it would wrongly share one database.
TEST_F(FlagTable, AFlagThatClaimsToShapeNoFilesShapesNone) {
  const Leavings plain = Load("").value();
  for (const char* shaping : {" --merge_operator=put", " --block_size=1k",
                              " --memtable_whole_key_filtering --memtable_bloom_size_ratio=0.01"})
    EXPECT_FALSE(Alike(plain, Load(shaping).value())) << shaping;
  // These need a kind of file system, or by design slow the load, fail it or flush it.
  const std::regex untried(
      "readonly|settle_after|use_direct_.*|sync|wait_timeout|evict_page_cache|.*_rate_limit|"
      "private_code|"
      "warmup");
  std::map<std::string, Args> by_companions;
  for (const Flag* flag : AllFlags()) {
    if (flag->traits.shapes_files || flag->traits.shapes_work || !IsUsable(*flag) ||
        std::regex_match(std::string(flag->name), untried)) {
      continue;
    }
    const Args values = TwoValues(*flag);
    const LibraryOption* option = FindLibraryOption(MainOption(*flag));
    const bool second_is_default = flag->default_value.empty()
                                       ? option != nullptr && option->example == "true"
                                       : flag->default_value == values[1];
    by_companions[Companions(flag->name)].push_back(
        fmt::format("--{}={}", flag->name, values[second_is_default ? 0 : 1]));
  }
  for (const auto& [companions, flags] : by_companions) {
    const Leavings without = companions.empty() ? plain : Load(companions).value();
    // Few at a time, since one flag can leave another idle.
    constexpr size_t kTogether = 8;
    for (size_t first = 0; first < flags.size(); first += kTogether)
      ExpectNoneShapes(without, companions,
                       std::span(flags).subspan(first, std::min(kTogether, flags.size() - first)));
  }
}

}  // namespace
}  // namespace rocksbench::test
