#pragma once

#include "plan/catalog.h"
#include "plan/plan.h"

namespace rocksbench {

// What a step's trials do about the steady state.
enum class Ageing {
  kNone,  // They take their start as it is.
  kGoOn,  // Their start is a live tree already: the user's, or one that was aged.
  kAgeFirst,
};

// One driver process of an arm: a measured step, or a load that one needs.
struct Link {
  Invocation invocation;
  std::optional<size_t> start;  // The earlier link whose database it starts from.
  bool imports = false;         // It starts from the user's database instead.
  Ageing ageing = Ageing::kNone;
  Ending ending = Ending::kSettled;  // For the links that start from it.
};

// How far the flags take the user's own tree from what it is.
enum class Reshaping { kNone, kAge, kRewrite };

// The links that take one arm through the steps.
class Chain {
 public:
  // `common` has what all invocations share.
  Chain(const Description& driver, Invocation common, Reshaping reshaping)
      : driver_(driver), common_(std::move(common)), reshaping_(reshaping) {}

  // `own` are those of `flags` that the step itself gives.
  void AddStep(const std::string& benchmark, const TextMap& flags, const TextMap& own,
               bool measured);
  // A db_bench command, which is one process.
  void AddPasted(const std::string& benchmarks, const TextMap& flags, bool on_own_data);
  const std::vector<Link>& links() const { return links_; }

 private:
  bool own_data() const { return common_.own_options.has_value(); }
  bool steady() const { return common_.regime == Regime::kSteady; }
  bool Provides(std::optional<size_t> link, const std::string& benchmark) const;
  std::optional<size_t> Reach(const std::string& needed, const TextMap& flags);
  size_t Add(const std::string& benchmark, TextMap flags, Purpose purpose,
             std::optional<size_t> start);
  size_t AddLoad(const std::string& benchmark, TextMap flags, std::optional<size_t> start);
  Ageing AgeingOf(const BenchmarkInfo& step, std::optional<size_t> start) const;
  void EraseLengths(TextMap& flags, const TextMap& spared) const;

  const Description& driver_;
  Invocation common_;
  Reshaping reshaping_;
  std::vector<Link> links_;
  std::optional<size_t> current_;  // The last step that leaves a database.
  TextMap current_own_flags_;
};

}  // namespace rocksbench
