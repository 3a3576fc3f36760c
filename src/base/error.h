#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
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

inline int PrintFailure(const char* program, const std::exception& error, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", program, error.what());
  return status;
}

// Runs a program's body, prints what it throws, and returns the exit status.
template <class Body>
int RunProgram(const char* name, Body body) try {
  body();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw RunError("cannot write to standard output: {}", std::strerror(errno));
  }
  return 0;
} catch (const Error& error) {
  return PrintFailure(name, error, error.status());
} catch (const std::exception& error) {
  return PrintFailure(name, error, 1);
}

}  // namespace rocksbench
