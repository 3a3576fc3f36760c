#include "driver/db/option_names.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>

#include "driver/db/call_options.h"
#include "driver/db/chosen_options.h"
#include "os/proc.h"
#include "records/family_flag.h"

namespace rocksbench::driver {
namespace {

// Compaction readahead above this limit does nothing before RocksDB 9.9.
std::optional<std::string> DeviceMaxSectorsKb(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const std::string device =
      fmt::format("/sys/dev/block/{}:{}", major(status.st_dev), minor(status.st_dev));
  const auto own = ProcText(device + "/queue/max_sectors_kb", "");
  return own ? own : ProcText(device + "/../queue/max_sectors_kb", "");
}

TextMap LiveFamilyOptions(const Store& store, size_t family) {
  const rocksdb::Options live = store.db().GetOptions(store.families()[family]);
  TextMap options = NamedFamilyOptions(live);
  if (!live.compression_per_level.empty()) options["compression"] = "(by level)";
  return options;
}

}  // namespace

TextMap EffectiveOptions(const Store& store) {
  const Configuration& config = store.config();
  const TextMap first = LiveFamilyOptions(store, 0);
  TextMap options = first;
  for (size_t family = 1; family < store.families().size(); ++family) {
    TextMap own = LiveFamilyOptions(store, family);
    for (const auto& [name, value] : first) own.try_emplace(name, "none");
    for (const auto& [name, value] : own) {
      if (!first.contains(name) || first.at(name) != value)
        options[FamilyFlagName(config.families[family].name, name)] = value;
    }
  }
  options["column_families"] = std::to_string(store.families().size());
  options.merge(NamedDbOptions(store.db().GetDBOptions()));
  options.merge(NamedCallOptions(config.read, config.write));
  options.insert(config.objects.begin(), config.objects.end());
  if (const auto limit = DeviceMaxSectorsKb(store.db().GetName()))
    options["device.max_sectors_kb"] = *limit;
  return options;
}

std::vector<Warning> CorrectedOptions(const Store& store, const Settings& settings) {
  const Configuration& config = store.config();
  const Settings quiet = settings.Unwatched();
  const TextMap in_string = NamedOptionsIn(quiet[flag::kOptions]);
  const std::vector<std::string> named = quiet.NamedFamilies();
  std::vector<Warning> warnings = config.warnings;
  for (size_t i = 0; i < config.families.size(); ++i) {
    const auto& [family, options] = config.families[i];
    if (i > 0 && !std::ranges::contains(named, family)) continue;
    TextMap asked = NamedOptions({config.db, options});
    const TextMap live = NamedOptions(store.db().GetOptions(store.families()[i]));
    const ChosenOptions chosen(quiet.ForFamily(family),
                               {OptionScope::kDatabase, OptionScope::kFamily, OptionScope::kTable});
    // RocksDB drops some switches as early as it parses them.
    for (auto& [name, value] : asked) {
      if (value == "true" || value == "false") value = chosen.Value(name).value_or(value);
    }
    for (const std::string& name : ChangedOptions(asked, live)) {
      const std::string given = chosen.GivenFlag(name).value_or("");
      if (i > 0 ? !given.starts_with(kFamilyFlagPrefix)
                : given.empty() && !in_string.contains(name))
        continue;
      warnings.push_back(
          {"option-corrected",
           fmt::format("RocksDB changed {} from {} to {}.",
                       i > 0 ? FamilyFlagName(family, name) : name, asked.at(name), live.at(name)),
           "Give a value that suits the other options, or leave it out."});
    }
  }
  return warnings;
}

}  // namespace rocksbench::driver
