#include "driver/loop/private_code.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "base/error.h"

namespace rocksbench::driver {

// The sanitizers keep no account of code.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] void MakeCodePrivate() {
  std::vector<std::pair<char*, char*>> mappings;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    void *begin = nullptr, *end = nullptr;
    const bool is_code_of_a_file = line.contains(" r-xp ") && line.contains(" /");
    if (is_code_of_a_file && std::sscanf(line.c_str(), "%p-%p", &begin, &end) == 2)
      mappings.emplace_back(static_cast<char*>(begin), static_cast<char*>(end));
  }
  const auto protect = [](char* begin, char* end, int rights) {
    if (mprotect(begin, end - begin, rights) == 0) return;
    throw RunError(
        "cannot copy the program's code: {}. Allow this program to change its own code, or set "
        "private_code=0.",
        std::strerror(errno));
  };
  for (const auto& [begin, end] : mappings) {
    protect(begin, end, PROT_READ | PROT_WRITE | PROT_EXEC);
    // A write makes the kernel copy the page.
    for (volatile char* page = begin; page < end; page += getpagesize()) *page = char{*page};
    protect(begin, end, PROT_READ | PROT_EXEC);
  }
}

}  // namespace rocksbench::driver
