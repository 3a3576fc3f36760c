#pragma once

#include "study/formula.h"
#include "study/study.h"

// A study's lists multiplied out, with unique names. Each throws InputError past its limit.
namespace rocksbench {

// `releases` are all that there are, the built-in one first.
std::vector<StudyArm> SweepArms(const Study& study, const std::vector<std::string>& releases,
                                const Formulas& formulas);
std::vector<Condition> SweepConditions(const Study& study, const Formulas& formulas);
std::vector<Step> NamedSteps(const Study& study);

// `later` laid over `flags`.
TextMap Overlay(TextMap flags, const TextMap& later);

}  // namespace rocksbench
