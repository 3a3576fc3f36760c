#include "report/lead.h"

namespace rocksbench {

Lead LeadOf(const Bisection&, const Analysis&) { return {}; }

void AddToReport(const Bisection& bisection, Json& report) { report["bisection"] = bisection; }

}  // namespace rocksbench
