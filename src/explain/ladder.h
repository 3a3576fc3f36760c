#pragma once

#include <span>

#include "analysis/statistics.h"
#include "plan/plan.h"
#include "records/explanation.h"

// A ladder is a case whose arms run the second release with more and more of the first one's
// options. What the options of one rung do is the ratio of two neighbours.
namespace rocksbench {

using OptionNames = std::vector<std::string>;
using Ladder = std::vector<OptionNames>;  // For each arm, all the options that it has set back.

OptionNames Joined(OptionNames first, const OptionNames& second);
// The case's changed options, less these.
OptionNames OptionsBesides(const ExplainedCase& subject, const OptionNames& taken);

// Those of the attempts that ran the case's arms, all of them and no others.
std::vector<Measurement> TrialsOf(const Case& subject, std::span<const Measurement> measurements);

// The logarithm of one task's metric over another's, from the trials in which all arms have it.
Estimate LogRatio(const Case& subject, size_t over, size_t under, const std::string& step,
                  const std::string& metric, std::span<const Measurement> trials);

// What the search has found: nothing, then each cause in turn, then all the options.
Ladder LadderOfCauses(const ExplainedCase& subject);

// `measured` has the first release's task, and then one for each of LadderOfCauses.
std::vector<GapShare> SharesOf(const ExplainedCase& subject, const Case& measured,
                               const Manifest& judging, std::span<const Measurement> measurements);

}  // namespace rocksbench
