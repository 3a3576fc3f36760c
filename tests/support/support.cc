#include "support/support.h"
#include "base/text.h"

#include <fstream>
#include <sstream>

namespace rocksbench::test {

fs::path SourceDir() { return SOURCE_DIR; }
fs::path Program(const std::string& name) { return fs::path(BIN_DIR) / name; }

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "rocksbench-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void WriteFile(const fs::path& path, const std::string& content) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
}

std::vector<Json> ParseJsonLines(const std::string& text) {
  std::vector<Json> records;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) records.push_back(Json::parse(line));
  return records;
}

Ran Execute(const Args& argv) {
  const TempDir streams;
  const std::string command = "exec " + ShellCommand(argv) + " </dev/null >" +
                              ShellCommand({streams / "out"}) + " 2>" +
                              ShellCommand({streams / "err"});
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor): quoted.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ReadFile(streams / "out"), ReadFile(streams / "err")};
}

Args operator+(Args first, const Args& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace rocksbench::test
