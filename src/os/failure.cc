#include "os/failure.h"

#include "base/json.h"
#include "os/signals.h"

namespace rocksbench {

std::optional<std::string> FailureOf(const std::function<void()>& work) try {
  work();
  return {};
} catch (const Interrupted&) {
  throw;
} catch (const Json::exception& error) {
  return fmt::format("the driver's answer is unreadable: {}", error.what());
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace rocksbench
