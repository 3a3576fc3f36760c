#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace rocksbench {

// A message for the user, which names the cause and the remedy, and the exit status that it earns.
class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

template <int Status>
class ErrorWithStatus : public Error {
 public:
  template <class... Args>
  explicit ErrorWithStatus(fmt::format_string<Args...> format, Args&&... args)
      : Error(Status, fmt::format(format, std::forward<Args>(args)...)) {}
};

using RunError = ErrorWithStatus<1>;    // A run failed.
using InputError = ErrorWithStatus<2>;  // Bad usage or input.

}  // namespace rocksbench
