#pragma once

#include "records/run.h"

namespace rocksbench {

// Names for the arms that are short enough for tables and charts.
struct ArmLabels {
  std::string heading = "arm";      // The varied flag, where the labels are its values.
  std::vector<std::string> labels;  // In the plan's order.
  bool lettered = false;            // The labels say nothing, and need a legend.
};

ArmLabels LabelArms(const std::vector<Arm>& arms);

}  // namespace rocksbench
