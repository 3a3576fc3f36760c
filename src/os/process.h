#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "os/signals.h"

namespace rocksbench {

struct Command {
  std::vector<std::string> argv;  // Never passes through a shell. argv[0] is looked up on PATH.
  TextMap env;                    // Added to this process's environment.
  // What the child gets when this process is interrupted or dies. A tool that starts process groups
  // of its own needs SIGTERM, to stop them.
  int stop_signal = SIGKILL;
};

// A child in a process group of its own, with pipes to its standard input and output. The group is
// killed when this object goes, and the child also when this process dies in any way.
class Process {
 public:
  // Throws RunError when the program cannot be started.
  explicit Process(const Command& command);
  ~Process();

  pid_t pid() const;
  void Signal(int signal);  // To the whole group.
  void Write(std::string_view text);
  void CloseInput();

  enum class Read { kLine, kTimeout, kEnd };
  // Throws Interrupted once the user has asked to stop.
  Read ReadLine(std::string& line, std::optional<double> timeout_seconds = {});

  // The exit status, or 128 plus the signal that ended it.
  int Wait();
  // The same; empty when it is still running after that long.
  std::optional<int> WaitFor(double seconds);
  // The end of what it wrote to standard error.
  std::string Errors() const;

 private:
  bool Reap(int options);

  struct State;
  std::unique_ptr<State> state_;
};

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

// A program that is silent for `patience_seconds` is killed.
Finished RunToEnd(const Command& command, std::string_view input = {},
                  std::optional<double> patience_seconds = {});

std::optional<std::filesystem::path> FindProgram(const std::string& name);

}  // namespace rocksbench
