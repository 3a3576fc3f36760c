#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

// Lists a record's members once, in output order. JSON, tables and the schema all follow the list.
#define ROCKSBENCH_FIELDS(...)                                 \
  static constexpr std::string_view kFieldList = #__VA_ARGS__; \
  auto Tie() { return std::tie(__VA_ARGS__); }                 \
  auto Tie() const { return std::tie(__VA_ARGS__); }

namespace rocksbench {

inline constexpr int kSchemaVersion = 1;

// What was not measured is empty (null in JSON), never 0.
using Count = std::optional<int64_t>;
using Real = std::optional<double>;
using TextMap = std::map<std::string, std::string>;

template <class T>
concept Record = requires { T::kFieldList; };

template <Record T>
inline constexpr auto kFieldNames = [] {
  std::array<std::string_view, std::tuple_size_v<decltype(std::declval<T&>().Tie())>> names;
  std::string_view rest = T::kFieldList;
  for (std::string_view& name : names) {
    rest.remove_prefix(rest.find_first_not_of(", "));
    name = rest.substr(0, rest.find(','));
    rest.remove_prefix(name.size());
  }
  return names;
}();

// Calls visit(name, member) for each listed member.
template <Record T, class Visitor>
void ForEachField(T& record, Visitor&& visit) {
  size_t index = 0;
  std::apply(
      [&](auto&... member) { (visit(kFieldNames<std::remove_const_t<T>>[index++], member), ...); },
      record.Tie());
}

}  // namespace rocksbench
