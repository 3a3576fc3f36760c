#pragma once

#include <array>
#include <string_view>

namespace rocksbench {

// The keys of Result::operations. Only a trace has the last: a write of several keys.
inline constexpr std::array<std::string_view, 10> kOperationKinds = {
    "get",   "put",    "scan",   "delete",      "multiget",
    "merge", "update", "insert", "deleterange", "batch"};

// The key in Result::details of the entries that each scan read, where a trace could not say.
inline constexpr std::string_view kAssumedScanLength = "assumed_scan_length";

}  // namespace rocksbench
