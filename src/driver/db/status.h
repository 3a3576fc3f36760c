#pragma once

#include <rocksdb/status.h>

#include "base/error.h"

namespace rocksbench::driver {

[[noreturn, gnu::cold, gnu::noinline]] inline void Fail(const rocksdb::Status& status,
                                                        const char* action) {
  throw RunError("RocksDB failed to {}: {}", action, status.ToString());
}

inline void Check(const rocksdb::Status& status, const char* action) {
  if (!status.ok()) Fail(status, action);
}

// For the status of opening a database.
inline void RequireOptionsAccepted(const rocksdb::Status& status) {
  if (!status.IsInvalidArgument() && !status.IsNotSupported()) return;
  throw InputError("RocksDB refuses to open the database with these options: {}",
                   status.ToString());
}

// Whether a lookup found its key. Any other failure throws.
inline bool Found(const rocksdb::Status& status) {
  if (status.ok()) return true;
  if (!status.IsNotFound()) Fail(status, "read");
  return false;
}

}  // namespace rocksbench::driver
