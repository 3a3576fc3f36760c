#include "report/arm_labels.h"

#include <algorithm>

namespace rocksbench {

ArmLabels LabelArms(const std::vector<Arm>& arms) {
  constexpr size_t kLongest = 26, kLetters = 26;
  ArmLabels result;
  std::vector<std::string>& labels = result.labels;
  for (const Arm& arm : arms) labels.push_back(arm.name);
  const auto fits = [](const std::string& label) { return label.size() <= kLongest; };
  if (labels.size() < 2 || std::ranges::all_of(labels, fits)) return result;

  const std::string flag = labels[0].substr(0, labels[0].find('=') + 1);
  const auto is_one_value = [&](const std::string& label) {
    const std::string value = label.starts_with(flag) ? label.substr(flag.size()) : "";
    return !value.empty() && fits(value) && !value.contains('=');
  };
  if (!flag.empty() && std::ranges::all_of(labels, is_one_value)) {
    result.heading = flag.substr(flag.rfind(' ') + 1);  // Less what all arms share.
    result.heading.pop_back();
    for (std::string& label : labels) label.erase(0, flag.size());
    return result;
  }
  result.lettered = true;
  for (size_t i = 0; i < labels.size(); ++i) {
    labels[i] = static_cast<char>('A' + i % kLetters);
    if (i >= kLetters) labels[i] += std::to_string(i / kLetters + 1);
  }
  return result;
}

}  // namespace rocksbench
