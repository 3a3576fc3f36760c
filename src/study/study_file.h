#pragma once

#include "study/study.h"

namespace rocksbench {

// For any TOML that a user wrote, before it is parsed. Throws InputError.
void RequireShallowKeys(std::string_view toml);

// `source` names the text in messages. Throws InputError.
Study ParseStudy(std::string_view toml, const std::string& source);

// A built-in study's name, or a file's path. Throws InputError.
Study LoadStudy(const std::string& name_or_path);

std::vector<std::string> BuiltInStudyNames();
std::string_view BuiltInStudyText(const std::string& name);  // Throws InputError.

}  // namespace rocksbench
