#pragma once

#include "plan/plan.h"

namespace rocksbench {

// The driver processes that take one arm through the steps: the measured ones, and the loads that
// they need.
struct Link {
  Invocation invocation;
  std::optional<size_t> start;  // The earlier link whose database it starts from.
  bool measured = false;
  bool imported = false;
};

class Chain {
 public:
  // `rewrite` compacts an imported database, so that flags which shape its files take effect.
  Chain(const Description& driver, const std::optional<Source>& source, bool rewrite)
      : driver_(driver), source_(source), rewrite_(rewrite) {}

  void AddStep(const std::string& benchmark, TextMap flags, bool measured);
  const std::vector<Link>& links() const { return links_; }

 private:
  bool Provides(std::optional<size_t> link, const std::string& benchmark) const;
  std::optional<size_t> Reach(const std::string& needed, const TextMap& flags);
  size_t AddLoad(const std::string& benchmark, const TextMap& flags, std::optional<size_t> start);

  const Description& driver_;
  const std::optional<Source>& source_;
  bool rewrite_;
  std::vector<Link> links_;
  std::optional<size_t> current_;  // What the last step that leaves a state left.
};

// Each throws InputError, with the nearest spelling.
const BenchmarkInfo& FindBenchmarkInfo(const Description& driver, const std::string& name);
const FlagInfo& FindFlagInfo(const Description& driver, const std::string& name);

// A state made from a Source holds these files, which the runner names to the driver.
inline constexpr std::string_view kKeySampleFile = "keys.sample";
inline constexpr std::string_view kSourceOptionsFile = "source.options";

}  // namespace rocksbench
