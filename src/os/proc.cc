#include "os/proc.h"

#include <sched.h>

#include <charconv>
#include <fstream>

namespace rocksbench {

std::optional<std::string> ProcText(const std::filesystem::path& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (!line.starts_with(key)) continue;
    const size_t value = line.find_first_not_of(": \t", key.size());
    return value == std::string::npos ? "" : line.substr(value);
  }
  return std::nullopt;
}

Count ProcNumber(const std::filesystem::path& file, std::string_view key) {
  const std::string text = ProcText(file, key).value_or("");
  int64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return {};
  return number;
}

std::vector<std::string> CommandLineOf(const std::string& pid) {
  std::vector<std::string> words;
  std::ifstream file("/proc/" + pid + "/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

std::vector<int> AllowedCpus() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace rocksbench
