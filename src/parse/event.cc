#include "parse/event.h"

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

// A string may hold bare quotes, so it ends only at one that the next key or the last brace
// follows.
size_t EndOfEventString(std::string_view text) {
  for (size_t quote = text.find('"'); quote != kNowhere; quote = text.find('"', quote + 1)) {
    const std::string_view after = text.substr(quote + 1);
    if (after.starts_with(", \"") || after.starts_with(",\"") || after == "}") return quote;
  }
  return kNowhere;
}

size_t EndOfEventNumber(std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '}' || (text[i] == ',' && !HasShape(text.substr(i), ",0"))) return i;
  }
  return kNowhere;
}

}  // namespace

void Event::Read(std::string_view text) {
  constexpr size_t kMostFields = 1000;
  fields_.clear();
  nested_ = {};
  whole_ = false;
  text = Trim(text);
  if (!TakePrefix(text, "{")) return;
  while (TakePrefix(text, "\"") && fields_.size() < kMostFields) {
    const std::string_view key = text.substr(0, text.find('"'));
    text.remove_prefix(key.size());
    if (!TakePrefix(text, "\":")) return;
    SkipBlanks(text);
    if (text.starts_with('{')) {
      nested_ = text;
      whole_ = text.ends_with('}');
      return;
    }
    const bool string = TakePrefix(text, "\"");
    const bool list = !string && TakePrefix(text, "[");
    const size_t end = string ? EndOfEventString(text)
                       : list ? text.find(']')
                              : EndOfEventNumber(text);
    if (end == kNowhere) {
      whole_ = key == "file_checksum";  // From 6.13 to 7.1, raw bytes that may end the line.
      return;
    }
    fields_.push_back({key, text.substr(0, end)});
    text.remove_prefix(string || list ? end + 1 : end);
    if (!TakePrefix(text, ",")) break;
    SkipBlanks(text);
  }
  whole_ = text == "}";
}

std::optional<std::string_view> Event::Find(std::string_view key) const {
  for (const Field& field : fields_) {
    if (field.key == key) return field.value;
  }
  return {};
}

Count Event::Number(std::string_view key) const {
  std::string_view value = Find(key).value_or("");
  const Count number = TakeCount(value);
  return value.empty() ? number : Count();
}

Count Event::NestedNumber(std::string_view quoted_key) const {
  const size_t start = nested_.find(quoted_key);
  Count number;
  if (start != kNowhere) Match(nested_.substr(start + quoted_key.size()), ": {},", number);
  return number;
}

}  // namespace rocksbench::parse
