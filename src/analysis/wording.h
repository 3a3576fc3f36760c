#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Pieces of the sentences in warnings and reports.
namespace rocksbench {

// "a", "a and b", "a, b and c"; past `most`, "a, b and 7 more".
std::string ListOf(const std::vector<std::string>& items, size_t most = 4);

// "1 trial", "3 trials"
std::string CountOf(int64_t count, std::string_view noun);

// An option's value, with a unit where it is a whole number of KiB or more: "512 MiB".
std::string SettingText(std::string_view name, const std::string& value);

// A ratio of 1.021 is "+2.1%".
std::string PercentChange(double ratio);

}  // namespace rocksbench
