#pragma once

#include "records/result.h"

namespace rocksbench::driver {

// db_bench's lines over the repeats of one benchmark, with 95% intervals from Student's t. Each is
// empty until there are two repeats.
class RepeatSummary {
 public:
  explicit RepeatSummary(std::string name) : name_(std::move(name)) {}

  void Add(const Result& result);

  std::string MeanLine() const;
  std::string IntervalLine() const;
  std::string FinalLines() const;

 private:
  bool HasBytes() const { return megabytes_.size() == ops_.size(); }
  std::string MegabytesText() const;

  std::string name_;
  std::vector<double> ops_, megabytes_;  // A second.
};

}  // namespace rocksbench::driver
