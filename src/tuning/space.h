#pragma once

#include <vector>

#include "base/fields.h"

// What may be changed, as the user or the built-in file wrote it.
namespace rocksbench {

struct SearchedFlag {
  std::string flag;
  std::vector<std::string> values;
  TextMap with;
  std::vector<std::string> needs;  // Of "reads", "lookups" and "writes".
  bool screen = false;
  ROCKSBENCH_FIELDS(flag, values, with, needs, screen)
};

struct SearchSpace {
  std::vector<SearchedFlag> flags;
  bool built_in = false;
  ROCKSBENCH_FIELDS(flags, built_in)
};

std::string_view BuiltInSpaceText();

// `source` names the text in messages. Throws InputError.
SearchSpace ParseSpace(std::string_view toml, const std::string& source);

// That of `file` and of `searches`, each "flag=a,b,c"; without either, the built-in one. Throws
// InputError.
SearchSpace RequestedSpace(const std::string& file, const std::vector<std::string>& searches);

}  // namespace rocksbench
