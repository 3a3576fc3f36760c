#pragma once

#include <optional>
#include <string>
#include <string_view>

// cf.NAME.FLAG gives a flag to the column family NAME alone.
namespace rocksbench {

inline constexpr std::string_view kFamilyFlagPrefix = "cf.";

struct FamilyFlag {
  std::string_view family;
  std::string_view flag;
};

inline std::string FamilyFlagName(std::string_view family, std::string_view flag) {
  return std::string(kFamilyFlagPrefix).append(family).append(".").append(flag);
}

// Both parts may hold dots, so the flag is the longest ending that `known` accepts.
template <class Known>
std::optional<FamilyFlag> SplitFamilyFlag(std::string_view name, Known known) {
  if (!name.starts_with(kFamilyFlagPrefix)) return {};
  name.remove_prefix(kFamilyFlagPrefix.size());
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    if (known(name.substr(dot + 1))) return FamilyFlag{name.substr(0, dot), name.substr(dot + 1)};
  }
  return {};
}

}  // namespace rocksbench
