#pragma once

#include "records/result.h"

// Functions from a Result to one number, for tables of figures.
namespace rocksbench {

// Empty when either is, or when `under` is zero.
inline Real Divide(Real over, Real under) {
  return over && under && *under != 0 ? Real(*over / *under) : Real();
}

// Reads a member of one of a result's optional parts.
template <auto Part, auto Member>
Real PartOf(const Result& result) {
  return result.*Part ? Real(*(result.*Part).*Member) : Real();
}
template <auto Member>
constexpr auto kLsm = PartOf<&Result::lsm, Member>;
template <auto Member>
constexpr auto kReads = PartOf<&Result::reads, Member>;
template <auto Member>
constexpr auto kProcess = PartOf<&Result::process, Member>;
template <auto Member>
constexpr auto kWriter = PartOf<&Result::writer, Member>;

template <auto Member>
Real Own(const Result& result) {
  return result.*Member;
}

template <auto Member>
Real CallLatency(const Result& result) {
  return result.latency_ns.*Member;
}

template <auto Over, auto Under>
Real Quotient(const Result& result) {
  return Divide(Over(result), Under(result));
}
template <auto Total>
constexpr auto kPerOp = Quotient<Total, Own<&Result::ops>>;

template <auto Member>
Real SumOfLevels(const Result& result) {
  Real sum;
  if (!result.lsm) return sum;
  for (const LevelStats& level : result.lsm->levels) {
    if (level.*Member) sum = sum.value_or(0) + *(level.*Member);
  }
  return sum;
}

}  // namespace rocksbench
