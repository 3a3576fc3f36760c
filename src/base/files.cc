#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <utility>

#include "base/error.h"

namespace rocksbench {

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : path_(path), number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) throw RunError("cannot open {}: {}", path.string(), std::strerror(errno));
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : path_(std::move(other.path_)), number_(std::exchange(other.number_, -1)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

// A file system without locks, as some network ones are, cannot say that one is held.
bool Descriptor::TryLock() const {
  return flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void Descriptor::Write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(number_, text.data(), text.size()));
    if (written < 0) throw RunError("cannot write to {}: {}", path_.string(), std::strerror(errno));
    text.remove_prefix(written);
  }
}

void Descriptor::WriteDurably(std::string_view text) const {
  Write(text);
  if (fdatasync(number_) != 0)
    throw RunError("cannot write to {}: {}", path_.string(), std::strerror(errno));
}

std::string FileText(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw RunError("cannot read {}: {}", path.string(), std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void ReplaceFile(const std::filesystem::path& path, std::string_view text) {
  const std::filesystem::path draft = path.string() + ".new";
  try {
    Descriptor(draft, O_WRONLY | O_CREAT | O_TRUNC).WriteDurably(text);
  } catch (const RunError&) {
    unlink(draft.c_str());
    throw;
  }
  std::filesystem::rename(draft, path);
}

}  // namespace rocksbench
