#pragma once

#include <optional>
#include <string_view>

namespace rocksbench::parse {

// The first line of a LOG message.
struct LogMessage {
  std::string_view stamp;  // Starts with its time; for a buffered message, the original one.
  std::string_view body;   // After the thread, the severity and the source line.
};

// Knows RocksDB's own prefix, Ceph's and TiKV's. Empty for a line that has none.
std::optional<LogMessage> SplitLogPrefix(std::string_view line);

// Where such a prefix starts within the first `most` bytes of a line, or npos.
size_t FindLogPrefix(std::string_view line, size_t most);

}  // namespace rocksbench::parse
