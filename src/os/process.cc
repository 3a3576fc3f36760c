#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <chrono>
#include <csignal>
#include <thread>

#include "base/error.h"

namespace rocksbench {
namespace {

namespace bp = boost::process;

volatile std::sig_atomic_t interrupt_requested = 0;

std::array<int, 2> MakePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw RunError("cannot make a pipe: {}", strerror(errno));
  return ends;
}

}  // namespace

struct Process::State {
  ~State() {
    for (const int descriptor : {input, output, errors}) close(descriptor);
  }
  pid_t pid = 0;
  int input = -1;
  int output = -1;
  int errors =
      memfd_create("stderr", MFD_CLOEXEC);  // A file, so that the child never blocks on it.
  std::string unread;
  size_t consumed = 0;
  std::optional<int> status;
};

Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  const auto program = FindProgram(command.argv.at(0));
  if (!program) throw RunError("cannot run '{}': no such program", command.argv[0]);
  bp::environment env = boost::this_process::environment();
  for (const auto& [name, value] : command.env) env[name] = value;

  const std::array input = MakePipe();
  const std::array output = MakePipe();
  state_->input = input[1];
  state_->output = output[0];
  std::error_code error;
  bp::child child(
      bp::exe = program->string(),
      bp::args = std::vector(command.argv.begin() + 1, command.argv.end()), env, error,
      bp::extend::on_exec_setup = [&, parent = getpid()](auto& /*executor*/) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, command.stop_signal);
        if (getppid() != parent) _exit(1);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(state_->errors, STDERR_FILENO);
      });
  close(input[0]);
  close(output[1]);
  if (error) throw RunError("cannot run '{}': {}", command.argv[0], error.message());
  state_->pid = child.id();
  child.detach();
}

Process::~Process() {
  if (state_->status) return;
  Signal(SIGKILL);
  waitpid(state_->pid, nullptr, 0);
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
    const ssize_t written = write(state_->input, text.data(), text.size());
    if (written < 0) break;
    text.remove_prefix(written);
  }
  const timespec no_wait{};
  sigtimedwait(&pipe_signal, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Process::CloseInput() { close(std::exchange(state_->input, -1)); }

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
    pollfd readable{.fd = state.output, .events = POLLIN};
    const int ready = poll(&readable, 1, timeout_seconds ? int(*timeout_seconds * 1000) : -1);
    if (ready == 0) return Read::kTimeout;
    if (ready < 0) continue;
    std::array<char, 65536> buffer;
    const ssize_t size = read(state.output, buffer.data(), buffer.size());
    if (size > 0) {
      state.unread.append(buffer.data(), size);
    } else if (size == 0) {
      if (state.unread.empty()) return Read::kEnd;
      state.unread += '\n';
    }
  }
}

int Process::Wait() {
  while (!state_->status) {
    int status = 0;
    if (waitpid(state_->pid, &status, 0) > 0) {
      state_->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (errno == EINTR) {
      ThrowIfInterrupted();
    } else {
      throw RunError("cannot wait for process {}: {}", state_->pid, strerror(errno));
    }
  }
  return *state_->status;
}

std::string Process::Errors() const {
  constexpr off_t kKept = 4000;
  const off_t size = lseek(state_->errors, 0, SEEK_END);
  std::string tail(std::min(size, kKept), '\0');
  tail.resize(std::max<ssize_t>(
      0, pread(state_->errors, tail.data(), tail.size(), size - std::ssize(tail))));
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
  const std::string path =
      name.find('/') == std::string::npos ? bp::search_path(name).string() : name;
  if (path.empty() || access(path.c_str(), X_OK) != 0) return std::nullopt;
  return path;
}

void CatchInterrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_requested = 1; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    const bool under_nohup = signal == SIGHUP && inherited.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(signal, &action, nullptr);
  }
}

void ThrowIfInterrupted() {
  if (interrupt_requested != 0) throw Interrupted();
}

}  // namespace rocksbench
