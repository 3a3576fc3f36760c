#pragma once

#include <charconv>
#include <vector>

#include "base/fields.h"

// Appends records as the JSON that records/json.h gives them, but without building a tree first:
// that costs several times as much as parsing the text.
namespace rocksbench::parse {

void AppendJson(std::string& out, std::string_view text);
void AppendJson(std::string& out, double number);

template <std::integral T>
void AppendJson(std::string& out, T number) {
  if constexpr (std::same_as<T, bool>) {
    out += number ? "true" : "false";
  } else {
    char digits[24];
    out.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
  }
}

template <class T>
void AppendJson(std::string& out, const std::optional<T>& value);
template <class T>
void AppendJson(std::string& out, const std::vector<T>& list);
template <class T>
void AppendJson(std::string& out, const std::map<std::string, T>& map);
template <Record T>
void AppendJson(std::string& out, const T& record);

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
void AppendJson(std::string& out, const std::optional<T>& value) {
  if (value) return AppendJson(out, *value);
  out += "null";
}

template <class T>
void AppendJson(std::string& out, const std::vector<T>& list) {
  out += '[';
  for (const T& item : list) {
    AppendJson(out, item);
    out += ',';
  }
  CloseJson(out, ']');
}

template <class T>
void AppendJson(std::string& out, const std::map<std::string, T>& map) {
  out += '{';
  for (const auto& [key, value] : map) {
    AppendJson(out, key);
    out += ':';
    AppendJson(out, value);
    out += ',';
  }
  CloseJson(out, '}');
}

template <Record T>
void AppendJson(std::string& out, const T& record) {
  out += '{';
  if constexpr (requires { T::kType; }) {
    AppendJsonMember(out, "schema", kSchemaVersion);
    AppendJsonMember(out, "type", T::kType);
  }
  AppendJsonMembers(out, record);
  CloseJson(out, '}');
}

}  // namespace rocksbench::parse
