#include "logs/logged_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "analysis/wording.h"
#include "base/text.h"
#include "logs/clone_gaps.h"

namespace rocksbench {
namespace {

// A LOG gives these as numbers, and an OPTIONS file by name.
constexpr std::pair<std::string_view, std::string_view> kNumberedOptions[] = {
    {"index_type", "kBinarySearch kHashSearch kTwoLevelIndexSearch kBinarySearchWithFirstKey"},
    {"data_block_index_type", "kDataBlockBinarySearch kDataBlockBinaryAndHash"},
    {"index_shortening", "kNoShortening kShortenSeparators kShortenSeparatorsAndSuccessor"},
    {"checksum", "kNoChecksum kCRC32c kxxHash kxxHash64 kXXH3"},
    {"prepopulate_block_cache", "kDisable kFlushOnly"},
    {"access_hint_on_compaction_start", "NONE NORMAL SEQUENTIAL WILLNEED"},
    {"wal_compression",
     "kNoCompression kSnappyCompression kZlibCompression kBZip2Compression "
     "kLZ4Compression kLZ4HCCompression kXpressCompression kZSTD"}};

const TextMap& CodecsByLoggedName() {
  static const TextMap codecs = {{"NoCompression", "kNoCompression"},
                                 {"Snappy", "kSnappyCompression"},
                                 {"Zlib", "kZlibCompression"},
                                 {"BZip2", "kBZip2Compression"},
                                 {"LZ4", "kLZ4Compression"},
                                 {"LZ4HC", "kLZ4HCCompression"},
                                 {"ZSTD", "kZSTD"},
                                 {"ZSTDNotFinal", "kZSTD"},
                                 {"Disabled", "kDisableCompressionOption"}};
  return codecs;
}

Count WholeNumberIn(const std::string& text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? Count(number) : Count();
}

// As an OPTIONS file spells it. Empty for an object, or for a number whose name is not known.
Text FileValue(const std::string& name, const std::string& value, const std::string& type) {
  if (name.contains("compression") && CodecsByLoggedName().contains(value))
    return CodecsByLoggedName().at(value);
  for (const auto& [option, words] : kNumberedOptions) {
    if (option != name) continue;
    const std::vector<std::string> names = Split(words, ' ');
    const int64_t number = WholeNumberIn(value).value_or(-1);
    return number >= 0 && number < std::ssize(names) ? Text(names[number]) : Text();
  }
  const bool numeric =
      !value.empty() && value.find_first_not_of("-.0123456789") == std::string::npos;
  const bool is_list = name == "max_bytes_for_level_multiplier_additional";
  if (numeric)
    return type == "bool" || type == "integer" || type == "number" || is_list ? Text(value)
                                                                              : Text();
  const bool word =
      std::ranges::all_of(value, [](unsigned char c) { return std::isalnum(c) != 0; });
  const bool named = word && (value == "true" || value == "false" || value.starts_with('k') ||
                              (name == "memtable_factory" && value.ends_with("Factory")));
  const bool prefix = name == "prefix_extractor" && value.starts_with("rocksdb.") &&
                      WholeNumberIn(value.substr(value.rfind('.') + 1));
  return named || prefix ? Text(value) : Text();
}

// The options of one column family, or of the database.
struct OptionBlock {
  Text family;
  std::vector<const ParsedOption*> options;
};

// The database's comes first. A rolled LOG repeats them without the families' names.
std::vector<OptionBlock> OptionBlocks(const ParsedDocument& document, int64_t session) {
  if (!std::ranges::contains(document.options, session, &ParsedOption::session) &&
      !document.options.empty())
    session = document.options.back().session;
  std::vector<OptionBlock> blocks(1);
  for (const ParsedOption& option : document.options) {
    if (option.session != session || option.scope == "db_bench") continue;
    if (option.scope != "db" && (blocks.size() == 1 || option.name == "comparator" ||
                                 option.column_family != blocks.back().family))
      blocks.push_back({option.column_family});
    (option.scope == "db" ? blocks.front() : blocks.back()).options.push_back(&option);
  }
  return blocks;
}

std::string SectionOfOptionsFile(const std::string& title, const TextMap& options,
                                 std::span<const std::string> names) {
  std::string text = "[" + title + "]\n";
  for (const auto& [name, value] : options) {
    if (std::ranges::contains(names, name)) text += fmt::format("  {}={}\n", name, value);
  }
  return text;
}

void AddOnce(std::vector<std::string>& items, const std::string& item) {
  if (!std::ranges::contains(items, item)) items.push_back(item);
}

}  // namespace

LoggedOptions::LoggedOptions(const ParsedDocument& document, int64_t session,
                             const std::vector<std::string>& families, const TypeOf& type_of) {
  const std::vector<OptionBlock> blocks = OptionBlocks(document, session);
  for (const ParsedOption* option : blocks[0].options) Add(*option, db_, type_of);
  std::map<std::string, int64_t> caches;  // By address.
  for (const std::string& name : families) {
    Family& family = families_.emplace_back(Family{name});
    auto block = std::ranges::find(blocks, Text(name), &OptionBlock::family);
    if (block == blocks.end()) {
      if (name != "default" || blocks.size() == 1) copied_families_.push_back(name);
      if (blocks.size() == 1) continue;
      block = blocks.begin() + 1;
    }
    std::string cache;
    for (const ParsedOption* option : block->options) {
      if (option->name == "block_cache") cache = option->value;
      if (option->name == "block_cache_options.capacity")
        caches[cache] =
            std::clamp<int64_t>(WholeNumberIn(option->value).value_or(0), 0, int64_t{1} << 50);
      Add(*option, option->scope == "table" ? family.table : family.options, type_of);
    }
  }
  for (const auto& [address, bytes] : caches) cache_bytes_ = cache_bytes_.value_or(0) + bytes;
}

void LoggedOptions::Add(const ParsedOption& option, TextMap& into, const TypeOf& type_of) {
  // Of a list, the LOG has a line for each item: compression[2].
  const size_t bracket = option.name.find('[');
  std::string name = option.name.substr(0, bracket);
  if (bracket != std::string::npos)
    name = name == "compression" ? "compression_per_level"
                                 : boost::replace_last_copy(name, "addtl", "additional");
  if (name == "filter_policy") {
    if (!IsLostObject(option.value) && !option.value.starts_with("rocksdb.")) return;
    has_filter_ = true;
    into[name] = option.value.contains("ibbon") ? "ribbonfilter:10" : "bloomfilter:10:false";
    return AddOnce(names_, name);
  }
  const Text type = type_of(name);
  const Text value = type ? FileValue(name, option.value, *type) : Text();
  if (value) {
    const bool goes_on =
        bracket != std::string::npos && into.contains(name) && !option.name.ends_with("[0]");
    into[name] = goes_on ? into[name] + ":" + *value : *value;
    return AddOnce(names_, name);
  }
  constexpr std::string_view kCode[] = {"comparator",        "merge_operator",
                                        "compaction_filter", "compaction_filter_factory",
                                        "prefix_extractor",  "table_factory"};
  const bool usual =
      option.value == "leveldb.BytewiseComparator" || option.value == "BlockBasedTable";
  if (std::ranges::contains(kCode, name) && !usual &&
      (IsLostObject(option.value) || option.value.starts_with("rocksdb.")))
    AddOnce(private_code_, fmt::format("{} ({})", name, option.value));
}

std::string LoggedOptions::FileText(size_t first_names) const {
  const std::span<const std::string> names = std::span(names_).first(first_names);
  std::string text = "[Version]\n  rocksdb_version=7.0.0\n  options_file_version=1.1\n" +
                     SectionOfOptionsFile("DBOptions", db_, names);
  for (const Family& family : families_) {
    std::string name;
    for (const char c : family.name) name += std::string(c == '\\' || c == '#' ? "\\" : "") + c;
    text += SectionOfOptionsFile(fmt::format("CFOptions \"{}\"", name), family.options, names) +
            SectionOfOptionsFile(fmt::format("TableOptions/BlockBasedTable \"{}\"", name),
                                 family.table, names);
  }
  return text;
}

void LoggedOptions::KeepAccepted(const std::function<bool(const std::string&)>& accepts) {
  // Where even no options are refused, the cause lies elsewhere, and planning will name it.
  while (!accepts(FileText()) && accepts(FileText(0))) {
    size_t accepted = 0, refused = names_.size();
    while (refused - accepted > 1) {
      const size_t middle = (accepted + refused) / 2;
      (accepts(FileText(middle)) ? accepted : refused) = middle;
    }
    refused_.push_back(names_[accepted]);
    names_.erase(names_.begin() + accepted);
  }
}

std::vector<LogReading> LoggedOptions::Readings() const {
  std::vector<LogReading> readings;
  const auto guess = [&](const char* subject, const std::vector<std::string>& items,
                         const char* basis) {
    if (!items.empty()) readings.push_back({subject, ListOf(items, 10), basis, true});
  };
  if (names_.empty()) {
    guess("options", {"RocksDB's defaults"}, "The LOG's head is missing; set options_file.");
    return readings;
  }
  readings.push_back({"options", CountOf(names_.size(), "option"), "The LOG's head."});
  guess("like the default family", copied_families_,
        "The LOG does not name their options; set cf.NAME.FLAG.");
  guess("left out", private_code_, "The LOG names them, but cannot say how to build them.");
  guess("at their defaults", refused_, "The release that is measured refuses the LOG's values.");
  if (has_filter_)
    guess("filters", {"10 bits for each key"}, "The LOG names only their kind; set bloom_bits.");
  return readings;
}

}  // namespace rocksbench
