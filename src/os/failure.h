#pragma once

#include <functional>
#include <optional>
#include <string>

namespace rocksbench {

// Runs one arm's work, and returns why it failed, so that the other arms can go on. Interrupted
// passes through.
std::optional<std::string> FailureOf(const std::function<void()>& work);

}  // namespace rocksbench
