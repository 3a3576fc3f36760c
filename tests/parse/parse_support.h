#pragma once

#include "parse/parse.h"
#include "support/support.h"

namespace rocksbench::test {

using testing::ElementsAre;
using testing::IsEmpty;

inline constexpr int64_t kMiB = 1 << 20;
inline constexpr int64_t kGiB = 1 << 30;

std::string FixturePath(const std::string& name);  // In the data folder.
std::string Fixture(const std::string& name);

ParsedDocument ParseText(const std::string& text);

// The document without what depends on its layout: the file's name and the line numbers.
Json Figures(const ParsedDocument& document);

// Each as "id:line".
std::vector<std::string> Warnings(const ParsedDocument& document);

// `text` with each `from` replaced. Throws if there is none.
std::string Replaced(const std::string& text, const std::string& from, const std::string& to);

// A line of a LOG.
std::string Message(const std::string& body);

}  // namespace rocksbench::test
