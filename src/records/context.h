#pragma once

#include "base/fields.h"

namespace rocksbench {

struct Machine {
  std::string host;
  std::string cpu;
  std::string kernel;
  int64_t cores = 0;  // Those that this process may use.
  int64_t memory_bytes = 0;
  ROCKSBENCH_FIELDS(host, cpu, kernel, cores, memory_bytes)
  bool operator==(const Machine&) const = default;
};

// How the RocksDB library was built and loaded.
struct Build {
  std::optional<std::string> compiler;  // Empty when the library does not say.
  bool assertions = false;
  std::string allocator;  // The one that really serves malloc.
  std::string link;       // "shared" or "static"
  std::optional<std::string> git_sha;
  ROCKSBENCH_FIELDS(compiler, assertions, allocator, link, git_sha)
};

struct Context {
  static constexpr std::string_view kType = "context";
  std::string release;  // "8.5.3"
  Build build;
  Machine machine;
  int64_t seed = 0;
  // In effect, read back from the open database: RocksDB's own names, with "table.", "cache.",
  // "read." and "write." before those that are not database or column family options, and
  // "workload." before the driver's settings that are no RocksDB option. An object such as the rate
  // limiter goes by its flags. "cf.NAME." comes before those in which a family differs from the
  // default one.
  TextMap options;
  ROCKSBENCH_FIELDS(release, build, machine, seed, options)
};

}  // namespace rocksbench
