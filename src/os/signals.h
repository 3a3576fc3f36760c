#pragma once

#include <sys/types.h>

#include "base/error.h"

// What this process does when the user interrupts or suspends it.
namespace rocksbench {

// Thrown where the program waits after SIGINT, SIGTERM or SIGHUP, so that destructors clean up.
struct Interrupted : Error {
  Interrupted() : Error(130, "interrupted") {}
};

// From here on, an interrupt is thrown, Ctrl-Z stops the children too, and a closed pipe is an
// error like any other.
void CatchInterrupts();
void ThrowIfInterrupted();

// For how long Ctrl-Z has held this process in all.
double SuspendedSeconds();

// While it lives, Ctrl-Z reaches this process group of ours, which the terminal does not know.
class SuspendedWithUs {
 public:
  explicit SuspendedWithUs(pid_t group);
  ~SuspendedWithUs();
  SuspendedWithUs(const SuspendedWithUs&) = delete;

 private:
  pid_t group_;
};

}  // namespace rocksbench
