#pragma once

#include "plan/plan.h"
#include "releases/releases.h"

namespace rocksbench {

// Asks the real drivers.
class DriverCatalog : public Catalog {
 public:
  std::vector<std::string> Releases() override;
  std::string BuildId(const std::string& release) override;
  const Description& Describe(const std::string& release) override;
  std::vector<Assessment> Assess(const std::string& release,
                                 const std::vector<Invocation>& invocations) override;
  DataSize SizeOf(const std::string& release, const std::string& database) override;

  const std::string& DriverOf(const std::string& release) const;

 private:
  std::vector<Release> releases_ = ListReleases();
  std::map<std::string, Description> descriptions_;
  TextMap build_ids_;
};

// Throws RunError unless `version` is this program's.
void RequireProtocol(int64_t version, const std::string& release);

}  // namespace rocksbench
