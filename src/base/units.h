#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Numbers as users type and read them. The parsers throw InputError.
namespace rocksbench {

// "4096", "40M", "1.5GiB". K, M, G and T (with or without B) are decimal; KiB to TiB are binary.
int64_t ParseAmount(std::string_view text);
// "90", "90s", "250ms", "5m", "2h", "1d".
double ParseSeconds(std::string_view text);
// "0.5" or "50%".
double ParseFraction(std::string_view text);
// The same, from 0 to below 1.
double ParseShare(std::string_view text);

std::string FormatBytes(double bytes);      // "1.20 GiB"
std::string FormatAmount(double amount);    // "406k", "1.21M"
std::string FormatSeconds(double seconds);  // "2.21 µs", "58.1 s", "2.5 h"

}  // namespace rocksbench
