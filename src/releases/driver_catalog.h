#pragma once

#include "base/json.h"
#include "plan/catalog.h"
#include "releases/releases.h"

namespace rocksbench {

// What the drivers of every protocol say of themselves.
struct DriverFacts {
  int64_t protocol = 0;
  std::string release;
  Build build;
  ROCKSBENCH_FIELDS(protocol, release, build)
};

// Asks the real drivers. One that another rocksbench built is rebuilt before it is asked anything
// but its facts, with a word on standard error.
class DriverCatalog : public Catalog {
 public:
  std::vector<std::string> Releases() override;
  std::string BuildId(const std::string& release) override;
  const Description& Describe(const std::string& release) override;
  std::vector<Assessment> Assess(const std::string& release,
                                 const std::vector<Invocation>& invocations) override;
  DataSize SizeOf(const std::string& release, const std::string& database) override;

  // Offers a current build that is not in the release list. It hides any other of its name.
  void Offer(const Release& release);

  const std::string& DriverOf(const std::string& release) const;

  // The user's choice; or else the first build without assertions; or else the built-in one.
  std::string DefaultRelease();
  // Both throw RunError for a driver that does not answer.
  DriverFacts FactsOf(const std::string& release);
  bool IsOutdated(const std::string& release);

 private:
  const Release& Entry(const std::string& release) const;
  const Json& RawDescription(const std::string& release);
  const std::string& CurrentDriverOf(const std::string& release);

  std::vector<Release> releases_ = ListReleases();
  std::map<std::string, Json> raw_descriptions_;
  std::map<std::string, Description> descriptions_;
  TextMap build_ids_;
};

// Throws RunError unless `version` is this program's.
void RequireProtocol(int64_t version, const std::string& release);

}  // namespace rocksbench
