#pragma once

#include <vector>

#include "records/parsed.h"

namespace rocksbench::parse {

// The top-level fields of an EVENT_LOG_v1 line, up to the first nested object.
//
// An event only looks like JSON: its strings are not escaped, may hold raw bytes, and can be cut
// anywhere. A JSON parser would refuse those whole, where this keeps each field that is complete.
class Event {
 public:
  struct Field {
    std::string_view key;
    std::string_view value;  // Without its quotes or brackets.
  };

  // `text` must outlive the calls below.
  void Read(std::string_view text);

  bool whole() const { return whole_; }
  const std::vector<Field>& fields() const { return fields_; }
  std::optional<std::string_view> Find(std::string_view key) const;
  Count Number(std::string_view key) const;
  Count NestedNumber(std::string_view quoted_key) const;

 private:
  std::vector<Field> fields_;
  std::string_view nested_;
  bool whole_ = false;
};

}  // namespace rocksbench::parse
