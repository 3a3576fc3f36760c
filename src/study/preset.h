#pragma once

#include "study/study.h"

namespace rocksbench {

// Lays one preset of each group over the study's [set] and [let]: the one that `chosen` names for
// the group, or else its first. Throws InputError.
void ApplyPresets(Study& study, const TextMap& chosen);

// The numbers that `name` has where `pattern` has a {variable}; empty when it does not match.
std::optional<TextMap> MatchPresetName(std::string_view pattern, std::string_view name);

}  // namespace rocksbench
