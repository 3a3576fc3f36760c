#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"

namespace rocksbench::test {

namespace fs = std::filesystem;
using Args = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;

fs::path SourceDir();
fs::path Program(const std::string& name);  // In the build's bin folder.

// A fresh folder, removed with this object.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  const fs::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  fs::path path_;
};

std::string ReadFile(const fs::path& path);
void WriteFile(const fs::path& path, const std::string& content);
std::vector<Json> ParseJsonLines(const std::string& text);

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a program to its end, with no input. To set variables, start with {"env", "NAME=value"}.
Ran Execute(const Args& argv);

Args operator+(Args first, const Args& second);

}  // namespace rocksbench::test
