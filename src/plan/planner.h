#pragma once

#include "plan/catalog.h"
#include "plan/plan.h"

namespace rocksbench {

struct PlanOptions {
  Machine machine;
  bool force_whole = false;
  std::optional<Source> source;
};

// Throws InputError for whatever a driver would refuse.
Plan MakePlan(const Study& study, Catalog& catalog, const PlanOptions& options);

}  // namespace rocksbench
