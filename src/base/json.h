#pragma once

#include <nlohmann/json.hpp>

#include "base/json_reader.h"
#include "base/json_writer.h"

// JSON as a tree, for documents that are put together or taken apart by hand. Records enter it
// through the one writer, and leave it through the one reader.
namespace rocksbench {

using Json = nlohmann::ordered_json;

// For ReadJson. Throws Json::exception.
class JsonTreeView {
 public:
  explicit JsonTreeView(const Json& json) : json_(&json) {}

  bool IsNull() const { return json_->is_null(); }
  size_t Size() const { return json_->size(); }
  template <class T>
  T As() const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return json_->get_ref<const std::string&>();
    } else {
      if (std::is_integral_v<T> && json_->is_number_float()) Refuse();
      return json_->get<T>();
    }
  }
  void ForEachMember(const auto& visit) const {
    for (const auto& [key, item] : json_->get_ref<const Json::object_t&>())
      visit(key, JsonTreeView(item));
  }
  void ForEachItem(const auto& visit) const {
    for (const Json& item : json_->get_ref<const Json::array_t&>()) visit(JsonTreeView(item));
  }
  [[noreturn]] void Refuse() const {
    constexpr int kIncompatibleValue = 302;
    throw Json::type_error::create(kIncompatibleValue, "unexpected value " + json_->dump(), json_);
  }

 private:
  const Json* json_;
};

template <class T>
struct JsonTreeSerializer {
  static void to_json(Json& json, const T& value) {
    std::string text;
    AppendJson(text, value);
    json = Json::parse(text);
  }
  static void from_json(const Json& json, T& value) { ReadJson(JsonTreeView(json), value); }
};

// Valid JSON whatever bytes the strings hold; one line unless indented.
inline std::string Dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <Record T>
std::string Dump(const T& record) {
  std::string text;
  AppendJson(text, record);
  return text;
}

}  // namespace rocksbench

template <class T>
struct nlohmann::adl_serializer<std::optional<T>>
    : rocksbench::JsonTreeSerializer<std::optional<T>> {};

template <class T>
  requires rocksbench::Record<T> || rocksbench::Worded<T>
struct nlohmann::adl_serializer<T> : rocksbench::JsonTreeSerializer<T> {};
