#pragma once

#include <algorithm>
#include <unordered_set>

#include "records/run.h"

// Which records count where a cell or a trial was stored more than once.
namespace rocksbench {

// Of the records that share a cell and, where they have them, a trial and an attempt.
template <class T>
void KeepLastOfEach(std::vector<T>& records) {
  std::unordered_set<std::string> seen;
  const auto first_kept = std::remove_if(records.rbegin(), records.rend(), [&](const T& record) {
    std::string key = record.step + '\0' + record.condition + '\0' + record.arm + '\0';
    if constexpr (requires { record.trial; })
      key += std::to_string(record.trial) + '\0' + record.attempt;
    return !seen.insert(std::move(key)).second;
  });
  records.erase(records.begin(), first_kept.base());
}

// Leaves each arm one measurement of each trial: the last that has a valid partner in the baseline,
// or else the last of its best. The baseline keeps the partner of each.
void KeepBestAttempts(const Manifest& manifest, std::vector<Measurement>& measurements);

}  // namespace rocksbench
