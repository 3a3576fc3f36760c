#include "releases/build_id.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <zlib.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "os/process.h"

namespace rocksbench {
namespace {

// A program or a library, mapped so that only the sections asked for are read.
class ProgramFile {
 public:
  explicit ProgramFile(const std::filesystem::path& path) {
    const Descriptor file(path, O_RDONLY);
    const size_t size = std::filesystem::file_size(path);
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start == MAP_FAILED)
      throw RunError("cannot read {}: {}", path.string(), std::strerror(errno));
    bytes_ = {static_cast<const char*>(start), size};
  }
  ProgramFile(const ProgramFile&) = delete;
  ~ProgramFile() { munmap(const_cast<char*>(bytes_.data()), bytes_.size()); }

  // Empty if there is none, as in a script.
  std::string_view Section(std::string_view name) const {
    if (!bytes_.starts_with(ELFMAG)) return {};
    const auto header = At<ElfW(Ehdr)>(0);
    const auto section = [&](size_t index) {
      return At<ElfW(Shdr)>(header.e_shoff + index * sizeof(ElfW(Shdr)));
    };
    const size_t names = section(header.e_shstrndx).sh_offset;
    for (size_t i = 0; i < header.e_shnum; ++i) {
      const ElfW(Shdr) found = section(i);
      if (Slice(names + found.sh_name, name.size() + 1) == std::string(name) + '\0')
        return Slice(found.sh_offset, found.sh_size);
    }
    return {};
  }

  // Leaves out symbols and search paths, which differ with the folder that a build was made in.
  std::string CodeHash() const {
    std::vector parts = {Section(".text"), Section(".rodata"), Section(".data")};
    if (parts.front().empty()) parts = {bytes_};
    std::string hash;
    for (const std::string_view part : parts) {
      const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(part.data()), part.size());
      hash += fmt::format("{}:{} ", part.size(), sum);
    }
    return hash;
  }

 private:
  std::string_view Slice(size_t offset, size_t size) const {
    return bytes_.substr(std::min(offset, bytes_.size()), size);
  }

  template <class T>
  T At(size_t offset) const {
    T value{};
    Slice(offset, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::string_view bytes_;
};

// Asks the dynamic loader, which answers before the program starts. Empty for a static link.
std::string LibraryLoadedBy(const std::filesystem::path& driver) {
  constexpr std::string_view kArrow = " => ";
  const Finished listed = RunToEnd({{driver, "--describe"}, {{"LD_TRACE_LOADED_OBJECTS", "1"}}});
  for (const std::string& line : Split(listed.output, '\n')) {
    const size_t arrow = line.find(kArrow);
    const size_t address = line.rfind(" (0x");
    if (!line.starts_with("librocksdb") || arrow == line.npos || address == line.npos) continue;
    return line.substr(0, address).substr(arrow + kArrow.size());
  }
  return "";
}

}  // namespace

std::string BuildIdOf(const std::filesystem::path& driver) {
  std::string identity = ProgramFile(driver).CodeHash();
  if (const std::string path = LibraryLoadedBy(driver); !path.empty()) {
    const ProgramFile library(path);
    const std::string_view linker_hash = library.Section(".note.gnu.build-id");
    identity += linker_hash.empty() ? library.CodeHash() : std::string(linker_hash);
  }
  return fmt::format("{:016x}", StableHash(identity));
}

}  // namespace rocksbench
