#pragma once

#include <simdjson.h>

#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/fields.h"
#include "base/text.h"

// Reads stored records by their field lists, as records/json.h does, but fast enough for folders of
// 100,000 results. A field of the wrong type throws simdjson_error; one that is absent or null
// keeps its default.
namespace rocksbench {

template <class T>
void ReadJsonInto(simdjson::dom::element json, T& value) {
  if (json.is_null()) return;
  if constexpr (Record<T>) {
    for (const simdjson::dom::key_value_pair field : simdjson::dom::object(json)) {
      ForEachField(value, [&](std::string_view name, auto& member) {
        if (name == field.key) ReadJsonInto(field.value, member);
      });
    }
  } else if constexpr (std::is_arithmetic_v<T>) {
    value = T(json);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = std::string_view(json);
  } else if constexpr (requires { value.has_value(); }) {
    ReadJsonInto(json, value.emplace());
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (const auto [key, item] : simdjson::dom::object(json)) {
      ReadJsonInto(item, value[std::string(key)]);
    }
  } else {
    const simdjson::dom::array items(json);
    value.reserve(items.size());
    for (const simdjson::dom::element item : items) ReadJsonInto(item, value.emplace_back());
  }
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
