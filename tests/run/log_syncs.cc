#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

// Preloaded, it puts each sync of a file system into the fake driver's log.
extern "C" int syncfs(int descriptor) noexcept {
  if (const char* path = std::getenv("FAKE_LOG")) {
    if (FILE* log = std::fopen(path, "a")) {
      std::fputs("front dirty-pages-written - 0 0\n", log);
      std::fclose(log);
    }
  }
  return static_cast<int>(syscall(SYS_syncfs, descriptor));
}
