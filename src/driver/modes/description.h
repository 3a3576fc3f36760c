#pragma once

#include "records/protocol.h"

// The flag table and the benchmarks, for programs and for people.
namespace rocksbench::driver {

Description Describe();
std::string HelpText();
std::string ManualText();     // In roff.
std::string ReferencePage();  // docs/flags.md

}  // namespace rocksbench::driver
