#include "plan/catalog.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "records/family_flag.h"

namespace rocksbench {
namespace {

template <class Info>
const Info& FindNamed(const std::vector<Info>& known, const std::string& name,
                      std::string_view what) {
  const auto found = std::ranges::find(known, name, &Info::name);
  if (found != known.end()) return *found;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Info& info : known) names.push_back(info.name);
  RefuseDriverName(what, name, names);
}

}  // namespace

PastedCommand ReadPasted(Catalog& catalog, const std::string& release,
                         const std::vector<std::string>& arguments) {
  const Assessment answer =
      catalog.Assess(release, {{.purpose = Purpose::kPasted, .arguments = arguments}})[0];
  // The arms' own flags may yet mend what is wrong with the rest.
  if (!answer.pasted) throw InputError("{}", answer.error.value_or("the command cannot be read"));
  return *answer.pasted;
}

const BenchmarkInfo& FindBenchmarkInfo(const Description& driver, const std::string& name) {
  return FindNamed(driver.benchmarks, name, "benchmark");
}

const FlagInfo& FindFlagInfo(const Description& driver, const std::string& name) {
  const auto parts = SplitFamilyFlag(name, [&](std::string_view flag) {
    return std::ranges::contains(driver.flags, flag, &FlagInfo::name);
  });
  return FindNamed(driver.flags, parts ? std::string(parts->flag) : name, "flag");
}

}  // namespace rocksbench
