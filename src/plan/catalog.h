#pragma once

#include "records/protocol.h"

namespace rocksbench {

// The releases and what their drivers say. Planning learns everything about flags from here.
class Catalog {
 public:
  virtual ~Catalog() = default;
  virtual std::vector<std::string> Releases() = 0;  // The default first.
  // A hash of the release's driver and library.
  virtual std::string BuildId(const std::string& release) = 0;
  virtual const Description& Describe(const std::string& release) = 0;
  virtual std::vector<Assessment> Assess(const std::string& release,
                                         const std::vector<Invocation>& invocations) = 0;
  virtual DataSize SizeOf(const std::string& release, const std::string& database) = 0;
};

// Throws InputError for a command that the release refuses.
PastedCommand ReadPasted(Catalog& catalog, const std::string& release,
                         const std::vector<std::string>& arguments);

// Each throws InputError, with the nearest spelling.
const BenchmarkInfo& FindBenchmarkInfo(const Description& driver, const std::string& name);
const FlagInfo& FindFlagInfo(const Description& driver, const std::string& name);

}  // namespace rocksbench
