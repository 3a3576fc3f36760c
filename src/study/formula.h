#pragma once

#include <vector>

#include "records/protocol.h"

namespace rocksbench {

// Works out values that start with '=', such as "= min(1e6, memory / 4000)". A formula may name
// cores, memory, data_bytes, the study's variables, and flags.
class Formulas {
 public:
  Formulas(const Machine& machine, const std::string& data_bytes, const TextMap& variables,
           const Description& driver);

  // The value of `flag` if it were `text` beside the other `flags`. Throws InputError.
  std::string Resolve(const std::string& flag, const std::string& text, const TextMap& flags) const;
  TextMap Resolve(const TextMap& flags) const;

 private:
  double Evaluate(const std::string& name, const std::string& text, const TextMap& flags,
                  int depth) const;
  const std::string& Lookup(const std::string& name, const TextMap& flags) const;

  TextMap known_;  // Variables, and the flags' defaults.
  TextMap types_;
};

}  // namespace rocksbench
