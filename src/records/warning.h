#pragma once

#include "base/fields.h"

namespace rocksbench {

struct Warning {
  std::string id;       // Stable, for scripts: "cache-not-warm".
  std::string finding;  // What happened and why it matters.
  std::string remedy;   // What to change.
  ROCKSBENCH_FIELDS(id, finding, remedy)
  bool operator==(const Warning&) const = default;
};

}  // namespace rocksbench
