#include "records/lsm.h"

namespace rocksbench {

std::string_view CurrentStallName(std::string_view name) {
  for (const auto& [old_name, current_name] : kStallNames) {
    if (name == old_name) return current_name;
  }
  return name;
}

bool IsStallCause(std::string_view name) {
  return (name.ends_with("-delays") || name.ends_with("-stops")) && !name.starts_with("total-");
}

}  // namespace rocksbench
