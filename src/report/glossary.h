#pragma once

#include "report/document.h"

namespace rocksbench {

// Gives each table the terms that it is the first to use.
void ExplainTerms(Document& document);

}  // namespace rocksbench
