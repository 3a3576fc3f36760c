#include "study/formula.h"

#include <muParser.h>

#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "records/family_flag.h"

namespace rocksbench {

namespace {

double NumberIn(const std::string& name, const std::string& text, bool is_time) try {
  if (is_time) return ParseSeconds(text);
  const bool has_unit = !text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) != 0;
  if (has_unit || text.contains(',')) return static_cast<double>(ParseAmount(text));
  return ParseFraction(text);
} catch (const InputError& error) {
  throw InputError("{}: {}", name, error.what());
}

// As in max(1,000, x), where the comma would make two arguments.
bool HasGroupedZeros(std::string_view text) {
  const auto digit = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  for (size_t at = 0; (at = text.find(",0", at + 1)) != std::string_view::npos;) {
    if (digit(at - 1) && digit(at + 2)) return true;
  }
  return false;
}

}  // namespace

Formulas::Formulas(const Machine& machine, const std::string& data_bytes, const TextMap& variables,
                   const Description& driver)
    : known_(variables) {
  known_.try_emplace("cores", std::to_string(machine.cores));
  known_.try_emplace("memory", std::to_string(machine.memory_bytes));
  known_.try_emplace("data_bytes", data_bytes);
  for (const FlagInfo& flag : driver.flags) {
    if (variables.contains(flag.name))
      throw InputError("[let] defines {}, which is a flag; move it to [set]", flag.name);
    types_[flag.name] = flag.type;
    if (flag.default_value) known_[flag.name] = *flag.default_value;
  }
}

const std::string& Formulas::Lookup(const std::string& name, const TextMap& flags) const {
  if (flags.contains(name)) return flags.at(name);
  if (known_.contains(name)) return known_.at(name);
  std::vector<std::string> names;
  for (const auto& [known, text] : known_) names.push_back(known);
  throw InputError("a formula names '{}', which has no value.{}", name, Suggest(name, names));
}

double Formulas::Evaluate(const std::string& name, const std::string& text, const TextMap& flags,
                          int depth) const {
  constexpr int kDeepest = 16;
  if (!text.starts_with('=')) {
    return NumberIn(name, text, types_.contains(name) && types_.at(name) == "seconds");
  }
  if (depth > kDeepest) throw InputError("the formula for {} depends on itself", name);
  try {
    mu::Parser parser;
    parser.SetExpr(text.substr(1));
    const mu::varmap_type used = parser.GetUsedVar();
    for (const auto& [other, unset] : used) {
      parser.DefineConst(other, Evaluate(other, Lookup(other, flags), flags, depth + 1));
    }
    const double value = parser.Eval();
    if (parser.GetNumResults() != 1 || HasGroupedZeros(text)) {
      throw InputError(
          "the formula for {} ('{}') has a comma in a number. Write 2500 or 2.5; a comma only "
          "separates the arguments of min and max.",
          name, text);
    }
    if (!(std::abs(value) < 9e18)) throw InputError("the formula for {} gives {}", name, value);
    return value;
  } catch (const mu::ParserError& error) {
    throw InputError("the formula for {} ('{}') is broken: {}", name, text, error.GetMsg());
  }
}

std::string Formulas::Resolve(const std::string& flag, const std::string& text,
                              const TextMap& flags) const {
  if (!text.starts_with('=')) return text;
  const double value = Evaluate(flag, text, flags, 0);
  const auto parts = SplitFamilyFlag(
      flag, [&](std::string_view name) { return types_.contains(std::string(name)); });
  const auto type = types_.find(parts ? std::string(parts->flag) : flag);
  const bool fractional =
      type != types_.end() && (type->second == "number" || type->second == "seconds");
  return fractional ? fmt::format("{:.12g}", value) : std::to_string(std::llround(value));
}

TextMap Formulas::Resolve(const TextMap& flags) const {
  TextMap resolved = flags;
  for (auto& [flag, text] : resolved) text = Resolve(flag, text, flags);
  return resolved;
}

}  // namespace rocksbench
