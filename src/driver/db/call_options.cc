#include "driver/db/call_options.h"

#include "base/error.h"

namespace rocksbench::driver {
namespace {

// Each is visited only where the release has it.
#define ROCKSBENCH_MEMBER_AS(member, name) \
  if constexpr (requires { options.member; }) visit(name, options.member)
#define ROCKSBENCH_MEMBER(member) ROCKSBENCH_MEMBER_AS(member, #member)

void VisitReadOptions(auto& options, const auto& visit) {
  ROCKSBENCH_MEMBER(adaptive_readahead);
  ROCKSBENCH_MEMBER(async_io);
  ROCKSBENCH_MEMBER(auto_prefix_mode);
  ROCKSBENCH_MEMBER(auto_readahead_size);
  ROCKSBENCH_MEMBER(auto_refresh_iterator_with_snapshot);
  ROCKSBENCH_MEMBER(background_purge_on_iterator_cleanup);
  ROCKSBENCH_MEMBER(fill_cache);
  ROCKSBENCH_MEMBER(ignore_range_deletions);
  ROCKSBENCH_MEMBER(max_skippable_internal_keys);
  ROCKSBENCH_MEMBER(optimize_multiget_for_io);
  ROCKSBENCH_MEMBER(pin_data);
  ROCKSBENCH_MEMBER(prefix_same_as_start);
  ROCKSBENCH_MEMBER(readahead_size);
  ROCKSBENCH_MEMBER(tailing);
  ROCKSBENCH_MEMBER(total_order_seek);
  ROCKSBENCH_MEMBER(value_size_soft_limit);
  ROCKSBENCH_MEMBER(verify_checksums);
  ROCKSBENCH_MEMBER_AS(rate_limiter_priority, "rate_limit_user_ops");
}

void VisitWriteOptions(auto& options, const auto& visit) {
  ROCKSBENCH_MEMBER(disableWAL);
  ROCKSBENCH_MEMBER(ignore_missing_column_families);
  ROCKSBENCH_MEMBER(low_pri);
  ROCKSBENCH_MEMBER(memtable_insert_hint_per_batch);
  ROCKSBENCH_MEMBER(no_slowdown);
  ROCKSBENCH_MEMBER(protection_bytes_per_key);
  ROCKSBENCH_MEMBER(sync);
  ROCKSBENCH_MEMBER_AS(rate_limiter_priority, "rate_limit_auto_wal_flush");
}

// A priority is a switch, as in db_bench: IO_TOTAL bypasses the rate limiter.
template <class T>
constexpr bool kIsPriority = std::is_same_v<T, rocksdb::Env::IOPriority>;

}  // namespace

TextMap NamedCallOptions(const rocksdb::ReadOptions& read, const rocksdb::WriteOptions& write) {
  TextMap named;
  const auto under = [&](const std::string& prefix) {
    return [&named, prefix]<class T>(const char* name, T member) {
      if constexpr (kIsPriority<T>) {
        named[prefix + name] = fmt::to_string(member != rocksdb::Env::IO_TOTAL);
      } else {
        named[prefix + name] = fmt::to_string(member);
      }
    };
  };
  VisitReadOptions(read, under("read."));
  VisitWriteOptions(write, under("write."));
  return named;
}

void SetCallOptions(const OptionMap& values, rocksdb::ReadOptions& read,
                    rocksdb::WriteOptions& write) {
  const auto set = [&]<class T>(const char* name, T& member) {
    const auto found = values.find(name);
    if (found == values.end()) return;
    const std::string& text = found->second;
    if constexpr (kIsPriority<T>) {
      member = text == "true" ? rocksdb::Env::IO_USER : rocksdb::Env::IO_TOTAL;
    } else if constexpr (std::is_same_v<T, bool>) {
      member = text == "true";
    } else {
      if (text.starts_with('-'))
        throw InputError("{}: {} is too small; the least is 0", name, text);
      member = std::stoull(text);
    }
  };
  VisitReadOptions(read, set);
  VisitWriteOptions(write, set);
}

}  // namespace rocksbench::driver
