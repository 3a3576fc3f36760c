#include "releases/driver_catalog.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "os/process.h"
#include "releases/build_id.h"

namespace rocksbench {
namespace {

constexpr std::string_view kRebuildRemedy =
    "Remove the release and add it again with 'rocksbench releases'.";

template <Record T>
std::vector<T> AskDriver(const Command& command, const std::string& input, size_t answers,
                         const std::string& release) {
  constexpr double kPatienceSeconds = 60;
  const Finished finished = RunToEnd(command, input, kPatienceSeconds);
  if (finished.status == InputError("").status() && finished.errors.starts_with(kDriverPrefix))
    throw InputError("{}", finished.errors.substr(kDriverPrefix.size()));
  std::vector<T> records;
  for (const std::string& line : Split(finished.output, '\n')) {
    const Json json = Json::parse(line, nullptr, false);
    if (json.is_object() && json.contains("protocol")) RequireProtocol(json["protocol"], release);
    if (json.is_object()) records.push_back(json.get<T>());
  }
  if (finished.status != 0 || records.size() != answers) {
    throw RunError("the driver of release {} does not answer {} (exit status {}). {} {}", release,
                   command.argv.back(), finished.status, kRebuildRemedy, finished.errors);
  }
  return records;
}

}  // namespace

void RequireProtocol(int64_t version, const std::string& release) {
  if (version == kProtocolVersion) return;
  throw RunError("the driver of release {} speaks protocol {}, but this rocksbench speaks {}. {}",
                 release, version, kProtocolVersion, kRebuildRemedy);
}

std::vector<std::string> DriverCatalog::Releases() {
  std::vector<std::string> names;
  names.reserve(releases_.size());
  for (const Release& release : releases_) names.push_back(release.name);
  return names;
}

const std::string& DriverCatalog::DriverOf(const std::string& release) const {
  return std::ranges::find(releases_, release, &Release::name)->driver;
}

std::string DriverCatalog::BuildId(const std::string& release) {
  if (!build_ids_.contains(release)) build_ids_[release] = BuildIdOf(DriverOf(release));
  return build_ids_.at(release);
}

const Description& DriverCatalog::Describe(const std::string& release) {
  if (!descriptions_.contains(release)) {
    descriptions_[release] =
        AskDriver<Description>({{DriverOf(release), "--describe"}}, "", 1, release)[0];
  }
  return descriptions_.at(release);
}

std::vector<Assessment> DriverCatalog::Assess(const std::string& release,
                                              const std::vector<Invocation>& invocations) {
  std::string input;
  for (const Invocation& invocation : invocations) input += Dump(invocation) + '\n';
  return AskDriver<Assessment>({{DriverOf(release), "--check"}}, input, invocations.size(),
                               release);
}

DataSize DriverCatalog::SizeOf(const std::string& release, const std::string& database) {
  return AskDriver<DataSize>({{DriverOf(release), "--db=" + database, "--size"}}, "", 1,
                             release)[0];
}

}  // namespace rocksbench
