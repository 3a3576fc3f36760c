#include "report/lead.h"

namespace rocksbench {

Lead LeadOf(const Capacity&, const Analysis&) { return {}; }

void AddToReport(const Capacity& capacity, Json& report) { report["capacity"] = capacity; }

}  // namespace rocksbench
