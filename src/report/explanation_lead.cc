#include "report/lead.h"

namespace rocksbench {

Lead LeadOf(const Explanation&, const Analysis&) { return {}; }

void AddToReport(const Explanation& explanation, Json& report) {
  report["explanation"] = explanation;
}

}  // namespace rocksbench
