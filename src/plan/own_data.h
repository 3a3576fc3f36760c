#pragma once

#include "records/protocol.h"
#include "study/study.h"

namespace rocksbench {

// A built-in study makes up data and options. This takes out those that would replace the user's:
// their OPTIONS file's or, `with_database`, their database's.
// It adds a note of the options that the study needs, and so keeps.
Study YieldToOwnData(Study study, const Description& driver, bool with_database,
                     std::vector<std::string>& notes);

}  // namespace rocksbench
