#pragma once

#include <nlohmann/json.hpp>

#include "base/fields.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(ordered_json& json, const std::optional<T>& value) {
    if (value) {
      json = *value;
    } else {
      json = nullptr;
    }
  }
  static void from_json(const ordered_json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};

template <rocksbench::Record T>
struct nlohmann::adl_serializer<T> {
  static void to_json(ordered_json& json, const T& record) {
    json = ordered_json::object();
    if constexpr (requires { T::kType; }) {
      json["schema"] = rocksbench::kSchemaVersion;
      json["type"] = T::kType;
    }
    rocksbench::ForEachField(record, [&](std::string_view name, const auto& member) {
      json[std::string(name)] = member;
    });
  }
  // A missing field keeps its default, so files written before the field existed still open.
  static void from_json(const ordered_json& json, T& record) {
    rocksbench::ForEachField(record, [&](std::string_view name, auto& member) {
      if (const auto found = json.find(name); found != json.end()) {
        member = found->template get<std::remove_reference_t<decltype(member)>>();
      }
    });
  }
};

namespace rocksbench {

using Json = nlohmann::ordered_json;

// Valid JSON whatever bytes the strings hold; one line unless indented.
inline std::string Dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rocksbench
