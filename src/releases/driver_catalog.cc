#include "releases/driver_catalog.h"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "base/error.h"
#include "base/text.h"
#include "os/process.h"
#include "releases/build.h"
#include "releases/build_id.h"
#include "releases/editing.h"

namespace rocksbench {
namespace {

std::string RebuildRemedy(const std::string& release) {
  if (release == BuiltInRelease().name) return "Build or install rocksbench again.";
  return fmt::format("'rocksbench releases refresh {}' builds its driver again.", release);
}

std::vector<Json> AskDriver(const Command& command, const std::string& input, size_t answers,
                            const std::string& release) {
  constexpr double kPatienceSeconds = 60;
  const Finished finished = RunToEnd(command, input, kPatienceSeconds);
  if (finished.status == InputError("").status() && finished.errors.starts_with(kDriverPrefix))
    throw InputError("{}", finished.errors.substr(kDriverPrefix.size()));
  std::vector<Json> records;
  for (const std::string& line : Split(finished.output, '\n')) {
    Json json = Json::parse(line, nullptr, false);
    if (json.is_object()) records.push_back(std::move(json));
  }
  if (finished.status != 0 || records.size() != answers) {
    throw RunError("the driver of release {} does not answer {} (exit status {}). {} {}", release,
                   command.argv.back(), finished.status, RebuildRemedy(release), finished.errors);
  }
  return records;
}

}  // namespace

void RequireProtocol(int64_t version, const std::string& release) {
  if (version == kProtocolVersion) return;
  throw RunError("the driver of release {} speaks protocol {}, but this rocksbench speaks {}. {}",
                 release, version, kProtocolVersion, RebuildRemedy(release));
}

std::vector<std::string> DriverCatalog::Releases() {
  std::vector<std::string> names = {DefaultRelease()};
  for (const Release& release : releases_) {
    if (release.name != names.front()) names.push_back(release.name);
  }
  return names;
}

std::string DriverCatalog::DefaultRelease() {
  if (std::string chosen = ChosenRelease(); std::ranges::count(releases_, chosen, &Release::name))
    return chosen;
  for (const Release& release : releases_) {
    try {
      // A run that names no release must not depend on a download, or on the user's tree.
      const bool needs_source = release.driver_sources.empty() && IsOutdated(release.name);
      if (!needs_source && !FactsOf(release.name).build.assertions) return release.name;
    } catch (const RunError&) {
      continue;  // It stops only the runs that ask for it.
    }
  }
  return releases_.front().name;
}

void DriverCatalog::Offer(const Release& release) {
  std::erase_if(releases_, [&](const Release& other) { return other.name == release.name; });
  releases_.push_back(release);
  raw_descriptions_.erase(release.name);
  descriptions_.erase(release.name);
  build_ids_.erase(release.name);
}

const Release& DriverCatalog::Entry(const std::string& release) const {
  return *std::ranges::find(releases_, release, &Release::name);
}

const std::string& DriverCatalog::DriverOf(const std::string& release) const {
  return Entry(release).driver;
}

const Json& DriverCatalog::RawDescription(const std::string& release) {
  if (!raw_descriptions_.contains(release)) {
    std::vector<Json> answers = AskDriver({{DriverOf(release), "--describe"}}, "", 1, release);
    raw_descriptions_[release] = std::move(answers[0]);
  }
  return raw_descriptions_.at(release);
}

DriverFacts DriverCatalog::FactsOf(const std::string& release) { return RawDescription(release); }

bool DriverCatalog::IsOutdated(const std::string& release) {
  if (release == releases_.front().name) return false;
  const std::string& sources = Entry(release).driver_sources;
  if (sources.empty()) return FactsOf(release).protocol != kProtocolVersion;
  return sources != DriverSourcesId();
}

const std::string& DriverCatalog::CurrentDriverOf(const std::string& release) {
  if (!IsOutdated(release)) return DriverOf(release);
  if (const Release& entry = Entry(release);
      entry.driver_sources.empty() && entry.Package().empty()) {
    // The tree may hold another build by now, which only the user can know.
    throw InputError(
        "an earlier rocksbench added release {0}, and its driver must be built again. If {1} is "
        "still the build that you mean, run 'rocksbench releases refresh {0}'.",
        release, entry.source);
  }
  const auto say = [](const std::string& line) { fmt::print(stderr, "{}\n", line); };
  say(fmt::format("The driver of release {} is from another version of rocksbench.", release));
  *std::ranges::find(releases_, release, &Release::name) = RefreshRelease(release, false, say);
  raw_descriptions_.erase(release);
  return DriverOf(release);
}

std::string DriverCatalog::BuildId(const std::string& release) {
  if (!build_ids_.contains(release)) build_ids_[release] = BuildIdOf(CurrentDriverOf(release));
  return build_ids_.at(release);
}

const Description& DriverCatalog::Describe(const std::string& release) {
  if (!descriptions_.contains(release)) {
    CurrentDriverOf(release);
    RequireProtocol(FactsOf(release).protocol, release);
    descriptions_[release] = RawDescription(release).get<Description>();
  }
  return descriptions_.at(release);
}

std::vector<Assessment> DriverCatalog::Assess(const std::string& release,
                                              const std::vector<Invocation>& invocations) {
  std::string input;
  for (const Invocation& invocation : invocations) input += Dump(invocation) + '\n';
  return Json(
      AskDriver({{CurrentDriverOf(release), "--check"}}, input, invocations.size(), release));
}

DataSize DriverCatalog::SizeOf(const std::string& release, const std::string& database) {
  const auto ask = [&](const std::string& name) {
    return AskDriver({{CurrentDriverOf(name), "--db=" + database, "--size"}}, "", 1, name)[0];
  };
  try {
    return ask(release);
  } catch (const InputError& refusal) {
    for (const Release& other : releases_) {
      try {
        // A hint is not worth a rebuild.
        if (other.name == release || IsOutdated(other.name)) continue;
        ask(other.name);
      } catch (const Error&) {
        continue;
      }
      throw InputError("{} Give --release {}, which reads it.",
                       boost::trim_right_copy(std::string(refusal.what())), other.name);
    }
    throw;
  }
}

}  // namespace rocksbench
