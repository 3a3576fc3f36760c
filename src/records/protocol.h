#pragma once

#include <vector>

#include "records/context.h"

// What the front end and a driver say to each other. docs/architecture.md shows the exchange.
namespace rocksbench {

inline constexpr int kProtocolVersion = 2;

// What a driver's own error messages start with.
inline constexpr std::string_view kDriverPrefix = "rocksbench-driver: ";
// The key in Result::details under which a steered driver lists the flags that it had no use for.
inline constexpr std::string_view kIgnoredFlags = "ignored_flags";

struct FlagInfo {
  std::string name;
  std::string type;
  std::optional<std::string> default_value;  // Empty where the release's own default applies.
  std::vector<std::string> choices;
  std::string group;
  std::string help;
  bool supported = true;
  std::optional<std::string> since;  // The first release that has it.
  bool sets_option = false;          // One of RocksDB's, not something about the workload.
  bool shapes_files = false;
  bool needed_by_load = false;  // It shapes no files, but a load must be given it.
  bool sets_format = false;     // Existing files follow it only once they are rewritten.
  bool managed = false;         // The front end sets it, so a study may not.
  ROCKSBENCH_FIELDS(name, type, default_value, choices, group, help, supported, since, sets_option,
                    shapes_files, needed_by_load, sets_format, managed)
};

struct BenchmarkInfo {
  std::string name;
  std::string help;
  bool measured = true;     // False for housekeeping, which the front end does by itself.
  bool timed = false;       // A duration can replace its count.
  bool reads = false;       // It reads the database, so warm caches matter.
  bool reads_only = false;  // Its own threads write nothing; a background writer may.
  bool writes = false;      // In the foreground or the background.
  bool starts_empty = false;
  bool leaves_state = false;           // Later steps start from what it leaves.
  std::string needs;                   // The benchmark that makes the data it starts from, if any.
  std::string provides;                // The benchmark whose data it makes.
  std::vector<std::string> shaped_by;  // Further flags that shape its data.
  ROCKSBENCH_FIELDS(name, help, measured, timed, reads, reads_only, writes, starts_empty,
                    leaves_state, needs, provides, shaped_by)
};

// The answer to --describe.
struct Description {
  static constexpr std::string_view kType = "description";
  int64_t protocol = 0;
  std::string release;
  Build build;
  std::vector<FlagInfo> flags;
  std::vector<BenchmarkInfo> benchmarks;
  ROCKSBENCH_FIELDS(protocol, release, build, flags, benchmarks)
};

// One benchmark with its flags: a line of --check's input.
struct Invocation {
  std::string benchmark;
  TextMap flags;
  ROCKSBENCH_FIELDS(benchmark, flags)
  auto operator<=>(const Invocation&) const = default;
};

// A line of --check's output. Sizes and times are estimates.
struct Assessment {
  std::optional<std::string> error;
  bool unsupported = false;  // The error is that this release lacks something.
  std::string state_key;     // Equal when two invocations leave the same files.
  std::string why_no_turns;  // Why it may not be frozen between turns; empty when it may.
  bool only_reads = false;   // No thread writes.
  std::string readers;       // The name of the foreground's threads, if they write nothing.
  int64_t threads = 0;       // In the foreground.
  int64_t disk_bytes = 0;    // The settled database.
  bool rewrites = false;     // It may replace most files, rather than add a few.
  bool repeatable = false;   // From the same start, it leaves a tree of the same shape each time.
  int64_t memory_bytes = 0;
  double seconds = 0;
  ROCKSBENCH_FIELDS(error, unsupported, state_key, why_no_turns, only_reads, readers, threads,
                    disk_bytes, rewrites, repeatable, memory_bytes, seconds)
};

// The answer to --size.
struct DataSize {
  int64_t bytes = 0;  // Before compression and without blobs, as a block cache would hold it.
  ROCKSBENCH_FIELDS(bytes)
};

// A steered driver's first line.
struct Hello {
  static constexpr std::string_view kType = "hello";
  int64_t protocol = 0;
  int64_t pid = 0;
  ROCKSBENCH_FIELDS(protocol, pid)
};

}  // namespace rocksbench
