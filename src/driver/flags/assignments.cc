#include "driver/flags/assignments.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"

namespace rocksbench::driver {

std::vector<Assignment> AssignmentsOf(const Flag& flag, const std::string& normal_value) {
  const std::string value = OptionValue(flag, normal_value);
  std::vector<Assignment> assignments;
  for (const std::string& target : Split(flag.option, ' ')) {
    const size_t equals = target.find('='), slash = target.find('/');
    const std::string option = target.substr(0, equals);
    if (equals == std::string::npos) {
      assignments.push_back({option, value});
    } else if (slash == std::string::npos || normal_value != "0") {
      const std::string pattern = target.substr(0, slash).substr(equals + 1);
      assignments.push_back({option, boost::replace_first_copy(pattern, "{}", value)});
    } else if (slash + 1 < target.size()) {
      assignments.push_back({option, target.substr(slash + 1), true});
    }
  }
  return assignments;
}

std::string_view MainOption(const Flag& flag) {
  return flag.option.substr(0, flag.option.find_first_of("= "));
}

}  // namespace rocksbench::driver
