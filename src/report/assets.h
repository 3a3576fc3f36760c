#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rocksbench {

// The files of assets/, which the build embeds.
const std::map<std::string_view, std::string_view>& ReportAssets();

inline std::string Asset(std::string_view name) { return std::string(ReportAssets().at(name)); }

}  // namespace rocksbench
