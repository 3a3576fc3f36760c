#include "driver/probes/perf_control.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench::driver {

PerfControl::PerfControl(const std::string& fifos) {
  if (fifos.empty()) return;
  const std::vector<std::string> paths = Split(fifos, ',');
  if (paths.size() != 2 || !std::filesystem::is_fifo(paths[0]) ||
      !std::filesystem::is_fifo(paths[1])) {
    throw InputError(
        "perf_control takes two FIFOs as CTL,ACK. Make them with mkfifo, and give perf --delay=-1 "
        "--control=fifo:CTL,ACK.");
  }
  // Opened both ways, so that neither call waits for perf.
  control_ = open(paths[0].c_str(), O_RDWR | O_CLOEXEC);
  acknowledge_ = open(paths[1].c_str(), O_RDWR | O_CLOEXEC);
}

PerfControl::~PerfControl() {
  for (const int file : {control_, acknowledge_}) {
    if (file >= 0) close(file);
  }
}

void PerfControl::Switch(bool on) const {
  if (control_ < 0 && acknowledge_ < 0) return;
  constexpr int kPatienceMs = 30'000;
  const std::string_view command = on ? "enable\n" : "disable\n";
  pollfd reply{.fd = acknowledge_, .events = POLLIN};
  std::array<char, 16> acknowledgement{};
  if (write(control_, command.data(), command.size()) < 0 || poll(&reply, 1, kPatienceMs) != 1 ||
      read(acknowledge_, acknowledgement.data(), acknowledgement.size()) <= 0) {
    throw RunError(
        "perf did not answer on the FIFOs of perf_control. Start it with --delay=-1 "
        "--control=fifo:CTL,ACK.");
  }
}

}  // namespace rocksbench::driver
