#pragma once

#include <simdjson.h>

#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/json_reader.h"
#include "base/text.h"

// Stored records are parsed by simdjson, which is fast enough for folders of 100,000 results.
namespace rocksbench {

// For ReadJson. Throws simdjson_error.
class StoredJsonView {
 public:
  explicit StoredJsonView(simdjson::dom::element json) : json_(json) {}

  bool IsNull() const { return json_.is_null(); }
  size_t Size() const { return simdjson::dom::array(json_).size(); }
  template <class T>
  T As() const {
    return T(json_);
  }
  void ForEachMember(const auto& visit) const {
    for (const auto [key, item] : simdjson::dom::object(json_)) visit(key, StoredJsonView(item));
  }
  void ForEachItem(const auto& visit) const {
    for (const auto item : simdjson::dom::array(json_)) visit(StoredJsonView(item));
  }
  [[noreturn]] static void Refuse() { throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE); }

 private:
  simdjson::dom::element json_;
};

template <class T>
void ReadJsonInto(simdjson::dom::element json, T& value) {
  ReadJson(StoredJsonView(json), value);
}

// Throws InputError for a record that a later rocksbench wrote.
inline std::string_view StoredRecordType(simdjson::dom::element json,
                                         const std::filesystem::path& file) {
  if (const int64_t schema = json["schema"]; schema > kSchemaVersion) {
    throw InputError("{} has schema {}, but this rocksbench reads up to {}. Use a newer one.",
                     file.string(), schema, kSchemaVersion);
  }
  return json["type"];
}

// Reads a file that holds one record. Throws InputError.
template <Record T>
T ReadRecordFile(const std::filesystem::path& file) try {
  simdjson::dom::parser parser;
  const simdjson::padded_string bytes = simdjson::padded_string::load(file.string());
  std::string_view text = bytes;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const simdjson::dom::element json = parser.parse(text.data(), text.size());
  if (StoredRecordType(json, file) != T::kType) {
    throw InputError("{} is not a rocksbench {}", file.string(), T::kType);
  }
  T record;
  ReadJsonInto(json, record);
  return record;
} catch (const simdjson::simdjson_error& error) {
  throw InputError("{} cannot be read as a rocksbench {}: {}", file.string(), T::kType,
                   error.what());
}

}  // namespace rocksbench
