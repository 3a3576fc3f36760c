#include "explain/changes.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/differences.h"

namespace rocksbench {
namespace {

constexpr const char* kCacheKind = "cache.type";
constexpr const char* kCacheCapacity = "cache.capacity";
constexpr const char* kCachePool = "cache.high_pri_pool_ratio";
constexpr const char* kCacheShards = "cache.num_shard_bits";

// An option is a flag by its own name, and a cache goes by db_bench's flags.
std::string FlagOfOption(const std::string& option) {
  if (option == kCacheCapacity) return "cache_size";
  if (option == kCacheShards) return "cache_numshardbits";
  if (option.starts_with("cache.")) return boost::replace_first_copy(option, ".", "_");
  for (const std::string_view scope : {"table.", "read.", "write."}) {
    if (option.starts_with(scope)) return option.substr(scope.size());
  }
  return boost::replace_first_copy(option, ".table.", ".");
}

}  // namespace

ReleaseChanges FindReleaseChanges(const CellDetail& first, const CellDetail& second) {
  const TextMap &before = first.context.options, &after = second.context.options;
  const Comparison pair{.cells = {{.detail = &first}, {.detail = &second}}};
  ReleaseChanges found;
  for (const Difference& difference : FindDifferences({&pair, 1})) {
    const std::string& name = difference.name;
    if (difference.kind == "build") {
      if (name != "release") found.build.push_back({name, *difference.baseline, *difference.value});
      continue;
    }
    if (!difference.baseline || !difference.value) {
      found.one_sided.push_back(name);
      continue;
    }
    TextMap flags = {{FlagOfOption(name), *difference.baseline}};
    // Only one kind of cache has pools, so the kind brings its own.
    if (name == kCacheKind && before.contains(kCachePool) && !after.contains(kCachePool))
      flags[FlagOfOption(kCachePool)] = before.at(kCachePool);
    found.options.push_back({name, *difference.baseline, *difference.value, std::move(flags)});
  }
  // RocksDB derives the shards from these two.
  const auto changed = [&](const char* name) {
    return std::ranges::contains(found.options, name, &ReleaseChange::name);
  };
  if (changed(kCacheKind) || changed(kCacheCapacity))
    std::erase_if(found.options, [](const auto& change) { return change.name == kCacheShards; });
  return found;
}

TextMap FlagsThatUndo(const ExplainedCase& subject, const std::vector<std::string>& options) {
  TextMap flags;
  for (const ReleaseChange& change : subject.changes) {
    if (std::ranges::contains(options, change.name))
      flags.insert(change.flags.begin(), change.flags.end());
  }
  return flags;
}

}  // namespace rocksbench
