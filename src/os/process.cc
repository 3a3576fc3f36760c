#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include "base/stopwatch.h"
#include "base/text.h"

namespace rocksbench {

// A descriptor that closes with this object.
class OwnedDescriptor {
 public:
  OwnedDescriptor() = default;
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  ~OwnedDescriptor() { Reset(); }
  void Reset(int number = -1) {
    if (const int old = std::exchange(number_, number); old >= 0) close(old);
  }
  int number() const { return number_; }

 private:
  int number_ = -1;
};

namespace {

[[noreturn]] void RefuseStart(const Command& command, int error) {
  throw RunError("cannot run '{}': {}{}", command.argv[0], std::strerror(error),
                 error == EMFILE ? ". Raise the limit with ulimit -n" : "");
}

void MakePipe(const Command& command, OwnedDescriptor& reading, OwnedDescriptor& writing) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) RefuseStart(command, errno);
  reading.Reset(ends[0]);
  writing.Reset(ends[1]);
}

std::vector<std::string> EnvironmentWith(const TextMap& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!added.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

struct Process::State {
  pid_t pid = 0;  // Always a child of ours, once the constructor has returned.
  std::optional<SuspendedWithUs> suspension;
  OwnedDescriptor input, output;
  OwnedDescriptor errors;  // A file, so that the child never blocks on it.
  std::string unread;
  size_t consumed = 0;
  std::optional<int> status;
};

// posix_spawn cannot make a child die with its parent.
Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  const auto program = FindProgram(command.argv.at(0));
  if (!program) throw RunError("cannot run '{}': no such program", command.argv[0]);
  std::vector<std::string> words = command.argv, environment = EnvironmentWith(command.env);
  words[0] = *program;
  const std::vector<char*> argv = Pointers(words), envp = Pointers(environment);

  OwnedDescriptor its_input, its_output, failure, its_failure;
  state_->errors.Reset(memfd_create("stderr", MFD_CLOEXEC));
  if (state_->errors.number() < 0) RefuseStart(command, errno);
  MakePipe(command, its_input, state_->input);
  MakePipe(command, state_->output, its_output);
  MakePipe(command, failure, its_failure);
  const pid_t parent = getpid(), child = fork();
  if (child < 0) RefuseStart(command, errno);
  if (child == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, command.stop_signal);
    if (getppid() != parent) _exit(1);
    dup2(its_input.number(), STDIN_FILENO);
    dup2(its_output.number(), STDOUT_FILENO);
    dup2(state_->errors.number(), STDERR_FILENO);
    execve(argv[0], argv.data(), envp.data());
    const int error = errno;
    _exit(write(its_failure.number(), &error, sizeof error) < 0 ? 126 : 127);
  }
  its_failure.Reset();
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure.number(), &error, sizeof error)) > 0) {
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    RefuseStart(command, error);
  }
  state_->pid = child;
  state_->suspension.emplace(child);
}

Process::~Process() {
  if (state_->status) return;
  Signal(SIGKILL);
  state_->suspension.reset();
  TEMP_FAILURE_RETRY(waitpid(state_->pid, nullptr, 0));
}

pid_t Process::pid() const { return state_->pid; }

void Process::Signal(int signal) {
  if (!state_->status) kill(-state_->pid, signal);
}

void Process::Write(std::string_view text) {
  // A child that has died shows as the end of its output, not as a signal that ends this process.
  sigset_t pipe_signal;
  sigset_t before;
  sigemptyset(&pipe_signal);
  sigaddset(&pipe_signal, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
  while (!text.empty()) {
    const ssize_t written = write(state_->input.number(), text.data(), text.size());
    if (written < 0) break;
    text.remove_prefix(written);
  }
  const timespec no_wait{};
  sigtimedwait(&pipe_signal, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Process::CloseInput() { state_->input.Reset(); }

Process::Read Process::ReadLine(std::string& line, std::optional<double> timeout_seconds) {
  State& state = *state_;
  while (true) {
    ThrowIfInterrupted();
    if (const size_t end = state.unread.find('\n', state.consumed); end != std::string::npos) {
      line.assign(state.unread, state.consumed, end - state.consumed);
      state.consumed = end + 1;
      return Read::kLine;
    }
    state.unread.erase(0, std::exchange(state.consumed, 0));
    pollfd readable{.fd = state.output.number(), .events = POLLIN};
    const int ready = poll(&readable, 1, timeout_seconds ? int(*timeout_seconds * 1000) : -1);
    if (ready == 0) return Read::kTimeout;
    if (ready < 0) continue;
    std::array<char, 65536> buffer;
    const ssize_t size = read(state.output.number(), buffer.data(), buffer.size());
    if (size > 0) {
      state.unread.append(buffer.data(), size);
    } else if (size == 0) {
      if (state.unread.empty()) return Read::kEnd;
      state.unread += '\n';
    }
  }
}

bool Process::Reap(int options) {
  if (state_->status) return true;
  siginfo_t ended{};
  // Until it is reaped, its id can pass to no other process.
  if (waitid(P_PID, state_->pid, &ended, WEXITED | WNOWAIT | options) != 0 && errno != EINTR) {
    state_->status = -1;
    state_->suspension.reset();
    throw RunError("cannot wait for process {}: {}", state_->pid, std::strerror(errno));
  }
  if (ended.si_pid == 0) {
    ThrowIfInterrupted();
    return false;
  }
  state_->suspension.reset();
  state_->status = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : 128);
  waitpid(state_->pid, nullptr, 0);
  return true;
}

int Process::Wait() {
  while (!Reap(0)) continue;
  return *state_->status;
}

std::optional<int> Process::WaitFor(double seconds) {
  for (const Stopwatch waited; !Reap(WNOHANG) && waited.Seconds() < seconds;)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return state_->status;
}

std::string Process::Errors() const {
  constexpr off_t kKept = 4000;
  const off_t size = lseek(state_->errors.number(), 0, SEEK_END);
  std::string tail(std::min(size, kKept), '\0');
  tail.resize(std::max<ssize_t>(
      0, pread(state_->errors.number(), tail.data(), tail.size(), size - std::ssize(tail))));
  tail.erase(tail.find_last_not_of('\n') + 1);
  return tail;
}

Finished RunToEnd(const Command& command, std::string_view input,
                  std::optional<double> patience_seconds) {
  Process process(command);
  // Input is fed beside the reading, or two full pipes would wait for each other.
  std::jthread feeder([&] {
    process.Write(input);
    process.CloseInput();
  });
  Finished finished;
  try {
    std::string line;
    Process::Read read{};
    while ((read = process.ReadLine(line, patience_seconds)) == Process::Read::kLine) {
      finished.output.append(line).push_back('\n');
    }
    if (read == Process::Read::kTimeout) process.Signal(SIGKILL);
  } catch (const Interrupted&) {
    process.Signal(command.stop_signal);
    process.Wait();
    throw;
  }
  finished.status = process.Wait();
  finished.errors = process.Errors();
  return finished;
}

std::optional<std::filesystem::path> FindProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  const bool searched = !name.contains('/');
  for (const std::filesystem::path folder :
       searched ? Split(path != nullptr ? path : "", ':') : std::vector<std::string>{""}) {
    std::filesystem::path program = folder / name;
    std::error_code absent;
    if (is_regular_file(program, absent) && access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

}  // namespace rocksbench
