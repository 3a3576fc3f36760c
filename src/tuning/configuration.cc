#include "tuning/configuration.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "os/process.h"
#include "records/family_flag.h"
#include "records/protocol.h"

namespace rocksbench {
namespace {

// A line of an OPTIONS file.
struct IniLine {
  std::string text;  // With its line end.
  std::string section;
  std::string name, value;  // Empty unless it sets an option.
  bool is_heading = false;
};

std::vector<IniLine> IniLines(const std::string& file) {
  std::vector<IniLine> lines;
  std::string section;
  for (size_t at = 0; at < file.size();) {
    const size_t end = std::min(file.find('\n', at), file.size() - 1) + 1;
    IniLine line{file.substr(at, end - at)};
    at = end;
    std::string bare = line.text.substr(0, line.text.find('#'));
    if (bare.starts_with(kByteOrderMark)) bare.erase(0, kByteOrderMark.size());
    bare.erase(0, bare.find_first_not_of(" \t"));
    bare.erase(bare.find_last_not_of(" \t\r\n") + 1);
    line.is_heading = bare.starts_with('[');
    if (line.is_heading) section = bare;
    if (const size_t equals = bare.find('='); !line.is_heading && equals != std::string::npos) {
      line.name = bare.substr(0, equals);
      line.name.erase(line.name.find_last_not_of(" \t") + 1);
      line.value = bare.substr(equals + 1);
    }
    line.section = section;
    lines.push_back(std::move(line));
  }
  return lines;
}

std::map<std::string, TextMap> IniSections(const std::string& file) {
  std::map<std::string, TextMap> sections;
  for (const IniLine& line : IniLines(file)) {
    if (!line.name.empty()) sections[line.section][line.name] = line.value;
  }
  return sections;
}

std::string OptionOr(const TextMap& options, const std::string& name, const std::string& absent) {
  const auto found = options.find(name);
  return found != options.end() ? found->second : absent;
}

// Takes `prefix` from FamilyFlagName, or "" for the default family.
void AddFamilyMemory(const TextMap& options, const std::string& prefix, double data_bytes,
                     MemoryPlan& plan) {
  const auto text = [&](const std::string& name) {
    return OptionOr(options, prefix + name, OptionOr(options, name, "0"));
  };
  const auto number = [&](const std::string& name) {
    return std::strtod(text(name).c_str(), nullptr);
  };
  plan.memtables += number("write_buffer_size") * number("max_write_buffer_number");
  if (text("table.cache_index_and_filter_blocks") == "true" || number("table.block_size") == 0)
    return;
  constexpr double kHandleBytes = 8;
  const double key = number("workload.key_size"), entry = key + number("workload.value_size");
  const std::vector<std::string> filter = Split(text("table.filter_policy"), ':');
  const double bits = filter.size() > 1 ? std::strtod(filter[1].c_str(), nullptr) : 0;
  plan.indexes_and_filters +=
      data_bytes / std::max(1.0, entry) * bits / 8 +
      data_bytes / std::max(entry, number("table.block_size")) * (key + kHandleBytes);
}

std::string BlockCacheCode(const TextMap& options) {
  const auto value = [&](const char* name) { return OptionOr(options, name, "0"); };
  const std::string type = value("cache.type");
  if (type == "none") return "table_options.no_block_cache = true;";
  if (!type.ends_with("hyper_clock_cache")) {
    return fmt::format("table_options.block_cache = rocksdb::NewLRUCache({}, {}, false, {});",
                       value("cache.capacity"), value("cache.num_shard_bits"),
                       value("cache.high_pri_pool_ratio"));
  }
  return fmt::format(
      "table_options.block_cache = rocksdb::HyperClockCacheOptions({}, {}, {}).MakeSharedCache();",
      value("cache.capacity"), type.starts_with("auto") ? "0" : value("table.block_size"),
      value("cache.num_shard_bits"));
}

}  // namespace

OpenedOptions OpenWith(const std::string& driver, const TextMap& flags,
                       const std::filesystem::path& folder) {
  constexpr double kPatienceSeconds = 120;
  const std::filesystem::path db = folder / "db", records = folder / "records";
  std::filesystem::remove_all(db);
  std::filesystem::remove(records);
  Command command{
      {driver, "--benchmarks=levelstats", "--db=" + db.string(), "--json=" + records.string()}};
  for (const auto& [name, value] : flags)
    command.argv.push_back(fmt::format("--{}={}", name, value));
  const Finished ran = RunToEnd(command, {}, kPatienceSeconds);
  if (ran.status != 0) {
    const size_t start = ran.errors.find(kDriverPrefix);
    if (start == std::string::npos) throw InputError("the driver ended with status {}", ran.status);
    const std::string message = ran.errors.substr(start + kDriverPrefix.size());
    throw InputError("{}", message.substr(0, message.find('\n')));
  }
  const std::string lines = FileText(records);
  OpenedOptions opened{Json::parse(lines.substr(0, lines.find('\n'))).get<Context>().options};
  std::filesystem::path newest;
  for (const auto& file : std::filesystem::recursive_directory_iterator(db)) {
    if (file.path().filename().string().starts_with("OPTIONS-"))
      newest = std::max(newest, file.path());
  }
  for (const IniLine& line : IniLines(FileText(newest))) {
    if (line.name != "wal_dir") opened.file += line.text;
  }
  return opened;
}

std::vector<std::string> DifferingOptions(const TextMap& before, const TextMap& after) {
  std::set<std::string> names;
  for (const TextMap* side : {&before, &after}) {
    for (const auto& [name, value] : *side) {
      if (OptionOr(before, name, "") != OptionOr(after, name, "")) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

MemoryPlan MemoryOf(const TextMap& options, double data_bytes) {
  const auto number = [&](const char* name) {
    return std::max(0.0, std::strtod(OptionOr(options, name, "0").c_str(), nullptr));
  };
  MemoryPlan plan{.block_cache = number("cache.capacity")};
  for (const char* cache : {"row_cache_size", "compressed_cache_size", "blob_cache_size",
                            "compressed_secondary_cache_size"})
    plan.other_caches += number(cache);
  // Only the families that differ from the default one are named.
  std::set<std::string> named;
  for (const auto& [name, value] : options) {
    const auto parts = SplitFamilyFlag(
        name, [&](std::string_view option) { return options.contains(std::string(option)); });
    if (parts) named.insert(FamilyFlagName(parts->family, ""));
  }
  std::vector<std::string> prefixes(named.begin(), named.end());
  prefixes.resize(std::max<size_t>(named.size() + 1, number("column_families")));
  for (const std::string& prefix : prefixes)
    AddFamilyMemory(options, prefix, data_bytes / std::ssize(prefixes), plan);
  if (const double most = number("write_buffer_manager.size"); most > 0)
    plan.memtables = std::min(plan.memtables, most);
  if (OptionOr(options, "cost_write_buffer_to_cache", "") == "true") plan.memtables = 0;
  plan.memtables *= std::max(1.0, number("workload.num_multi_db"));
  return plan;
}

std::string PatchOptionsFile(const std::string& own, const std::string& before,
                             const std::string& after) {
  auto old_sections = IniSections(before), new_sections = IniSections(after);
  auto own_sections = IniSections(own);
  const std::string_view end = own.contains("\r\n") ? "\r\n" : "\n";
  const auto changed = [&](const std::string& section) {
    return DifferingOptions(old_sections[section], new_sections[section]);
  };
  std::string patched;
  const auto write = [&](const std::string& section, const std::string& name) {
    if (!patched.ends_with('\n')) patched += end;
    if (new_sections[section].contains(name))
      patched += fmt::format("  {}={}{}", name, new_sections[section][name], end);
  };
  const std::vector<IniLine> lines = IniLines(own);
  for (const IniLine& line : lines) {
    if (std::ranges::contains(changed(line.section), line.name)) {
      write(line.section, line.name);
    } else {
      patched += line.text;
    }
    if (&line != &lines.back() && !(&line + 1)->is_heading) continue;
    // A file that was written by hand leaves most options out, and perhaps a family's table.
    for (const std::string& name : changed(line.section)) {
      if (!own_sections[line.section].contains(name)) write(line.section, name);
    }
    constexpr std::string_view kFamily = "[CFOptions";
    if (!line.section.starts_with(kFamily)) continue;
    const std::string table = "[TableOptions/BlockBasedTable" + line.section.substr(kFamily.size());
    if (changed(table).empty() || std::ranges::contains(lines, table, &IniLine::section)) continue;
    patched += fmt::format("{}{}{}", patched.ends_with('\n') ? "" : end, table, end);
    for (const std::string& name : changed(table)) write(table, name);
  }
  return patched;
}

std::vector<std::string> CodeFor(const OpenedOptions& before, const OpenedOptions& after) {
  std::set<std::string> in_files;
  for (const IniLine& line : IniLines(before.file + after.file)) in_files.insert(line.name);
  std::vector<std::string> code;
  if (const std::string cache = BlockCacheCode(after.options);
      cache != BlockCacheCode(before.options))
    code.push_back(cache);
  for (const std::string& name : DifferingOptions(before.options, after.options)) {
    const std::vector<std::string> parts = Split(name, '.');
    const std::string value = OptionOr(after.options, name, "none");
    if (parts[0] == "read" || parts[0] == "write") {
      code.push_back(fmt::format("{}_options.{} = {};", parts[0], parts[1], value));
    } else if (name == "row_cache_size") {
      code.push_back(value == "0" ? "options.row_cache = nullptr;"
                                  : "options.row_cache = rocksdb::NewLRUCache(" + value + ");");
    } else if (parts[0] != "cache" && parts[0] != "workload" &&
               std::ranges::none_of(parts,
                                    [&](const auto& part) { return in_files.contains(part); })) {
      code.push_back(
          fmt::format("// Set {} to {}, as db_bench's flag of that name does.", name, value));
    }
  }
  return code;
}

}  // namespace rocksbench
