#pragma once

#include "base/enums.h"
#include "base/fields.h"

namespace rocksbench {

// The one reader of records from JSON, whichever library parsed it. `json` is a view of one value,
// such as JsonTreeView, and throws its library's exception for one of the wrong type.
// Null empties an optional. Any other field that is null, and one that is absent, keeps its
// default, so files written before the field existed still open. Unknown fields are passed over.
template <class View, class T>
void ReadJson(View json, T& value) {
  if constexpr (requires { value.has_value(); }) {
    json.IsNull() ? value.reset() : ReadJson(json, value.emplace());
  } else if (json.IsNull()) {
    return;
  } else if constexpr (Record<T>) {
    json.ForEachMember([&](std::string_view key, View item) {
      ForEachField(value, [&](std::string_view name, auto& member) {
        if (name == key) ReadJson(item, member);
      });
    });
  } else if constexpr (Worded<T>) {
    const std::string_view word = json.template As<std::string_view>();
    if (const std::optional<T> known = FindWord<T>(word)) {
      value = *known;
    } else if (!word.empty()) {
      json.Refuse();
    }
  } else if constexpr (std::is_same_v<T, bool>) {
    value = json.template As<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    using Widest = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
    value = static_cast<T>(json.template As<Widest>());
  } else if constexpr (std::is_floating_point_v<T>) {
    value = static_cast<T>(json.template As<double>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = json.template As<std::string_view>();
  } else if constexpr (requires { typename T::mapped_type; }) {
    value.clear();
    json.ForEachMember(
        [&](std::string_view key, View item) { ReadJson(item, value[std::string(key)]); });
  } else {
    value.clear();
    if constexpr (requires { value.capacity(); }) value.reserve(json.Size());
    json.ForEachItem([&](View item) {
      typename T::value_type read{};
      ReadJson(item, read);
      value.insert(value.end(), std::move(read));
    });
  }
}

}  // namespace rocksbench
