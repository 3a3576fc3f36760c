#include "driver/loop/evictor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

namespace rocksbench::driver {

Evictor::Evictor(std::filesystem::path folder) : folder_(std::move(folder)) {
  Evict();
  thread_ = std::jthread([this](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "evictor");
    // The pause grows with the work, so that a large database does not cost a whole core.
    for (Nanos took = 0; !stop.stop_requested();) {
      std::this_thread::sleep_for(std::chrono::nanoseconds(std::max(ToNanos(0.01), 2 * took)));
      Evict();
      const Nanos cpu = ReadSystemClock(CLOCK_THREAD_CPUTIME_ID);
      took = cpu - cpu_nanos_.exchange(cpu);
    }
  });
}

void Evictor::Evict() const {
  // fadvise passes over mapped pages. MADV_PAGEOUT loses nothing even if the range has been reused.
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    void *begin = nullptr, *end = nullptr;
    if (line.ends_with(".sst") && std::sscanf(line.c_str(), "%p-%p", &begin, &end) == 2) {
      madvise(begin, static_cast<char*>(end) - static_cast<char*>(begin), MADV_PAGEOUT);
    }
  }
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, gone)) {
    if (entry.path().extension() != ".sst" && entry.path().extension() != ".blob") continue;
    if (const int file = open(entry.path().c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
      posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
      close(file);
    }
  }
}

}  // namespace rocksbench::driver
