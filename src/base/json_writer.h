#pragma once

#include <charconv>

#include "base/enums.h"
#include "base/fields.h"

// The one writer of records as JSON. It appends text, since building a tree first costs several
// times as much as parsing a LOG. An empty optional, a NaN and an infinity are null.
namespace rocksbench {

// Valid JSON whatever bytes the text holds.
void AppendJsonText(std::string& out, std::string_view text);
void AppendJsonNumber(std::string& out, double number);

template <class T>
void AppendJson(std::string& out, const T& value);

// Each member is followed by a comma, which CloseJson replaces.
inline void CloseJson(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

template <class T>
void AppendJsonMember(std::string& out, std::string_view plain_name, const T& value) {
  out += '"';
  out += plain_name;
  out += '"';
  out += ':';
  AppendJson(out, value);
  out += ',';
}

template <Record T>
void AppendJsonMembers(std::string& out, const T& record) {
  ForEachField(record, [&](std::string_view name, const auto& value) {
    AppendJsonMember(out, name, value);
  });
}

template <class T>
void AppendJson(std::string& out, const T& value) {
  if constexpr (Record<T>) {
    out += '{';
    if constexpr (requires { T::kType; }) {
      AppendJsonMember(out, "schema", kSchemaVersion);
      AppendJsonMember(out, "type", T::kType);
    }
    AppendJsonMembers(out, value);
    CloseJson(out, '}');
  } else if constexpr (Worded<T>) {
    AppendJsonText(out, WordOf(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    out += value ? "true" : "false";
  } else if constexpr (std::is_integral_v<T>) {
    char digits[24];
    out.append(digits, std::to_chars(digits, std::end(digits), value).ptr - digits);
  } else if constexpr (std::is_floating_point_v<T>) {
    AppendJsonNumber(out, value);
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    AppendJsonText(out, value);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) return AppendJson(out, *value);
    out += "null";
  } else if constexpr (requires { typename T::mapped_type; }) {
    out += '{';
    for (const auto& [key, item] : value) {
      AppendJsonText(out, key);
      out += ':';
      AppendJson(out, item);
      out += ',';
    }
    CloseJson(out, '}');
  } else {
    out += '[';
    for (const typename T::value_type& item : value) {
      AppendJson(out, item);
      out += ',';
    }
    CloseJson(out, ']');
  }
}

}  // namespace rocksbench
