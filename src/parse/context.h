#pragma once

#include "parse/parse.h"

namespace rocksbench::parse {

// What the parsers of one document share: where they are, and where records go.
class Context {
 public:
  explicit Context(const RecordSink& sink) : sink_(sink) {}

  ParsedSource source;
  int64_t line = 0;
  int64_t session = 1;

  // `stamp` starts with a date and a time of day, or is empty.
  void SetTime(std::string_view stamp) { stamp_size_ = stamp.copy(stamp_, sizeof stamp_); }
  Text Time() const;

  // A record that starts here.
  template <class T>
  T Start() const {
    T record;
    record.line = line;
    if constexpr (requires { record.time; }) record.time = Time();
    if constexpr (requires { record.session; }) record.session = session;
    return record;
  }

  void Emit(ParsedRecord&& record);
  template <class T>
  void EmitAndClear(std::optional<T>& record) {
    if (record) Emit(std::move(*record));
    record.reset();
  }

  // Opens the next session, unless this one has given no record.
  void StartSession();

  void Warn(std::string_view id, std::string_view finding, std::string_view remedy);
  void WarnOfDamage(std::string_view id, std::string_view finding);

 private:
  const RecordSink& sink_;
  char stamp_[26] = {};
  size_t stamp_size_ = 0;
  bool session_used_ = false;
  int64_t warnings_ = 0;
};

}  // namespace rocksbench::parse
