#pragma once

#include "parse/context.h"
#include "parse/line_reader.h"

namespace rocksbench::parse {

// Takes off what a log collector puts around every line, such as docker compose's "db-1  | ", a
// time from Kubernetes or journald, or Docker's JSON. A prefix is learnt from lines that RocksDB
// opens in a known way, and then taken off those that start alike, whatever their digits.
class CollectorFilter {
 public:
  explicit CollectorFilter(Context& context) : context_(context) {}

  // The text stays valid until the next call.
  void Strip(Line& line) {
    // A plain file shows that it is one early on, and pays nothing from then on.
    constexpr int64_t kOpeningLines = 100;
    if (found_ || line.number <= kOpeningLines || context_.source.kind.empty()) Examine(line);
  }

 private:
  void Examine(Line& line);
  void Unwrap(Line& line);
  void Learn(std::string_view prefix, int64_t line_number);

  Context& context_;
  bool found_ = false;
  bool warned_ = false;
  std::string prefix_;
  std::string unwrapped_;
};

}  // namespace rocksbench::parse
