#include "report/lead.h"

namespace rocksbench {

Lead LeadOf(const Tuning&, const Analysis&) { return {}; }

void AddToReport(const Tuning& tuning, Json& report) { report["tuning"] = tuning; }

}  // namespace rocksbench
