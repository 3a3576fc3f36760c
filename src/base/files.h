#pragma once

#include <filesystem>
#include <string>

namespace rocksbench {

// An open file or folder, closed with this object.
class Descriptor {
 public:
  // Throws RunError.
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(Descriptor&& other) noexcept;
  ~Descriptor();

  int number() const { return number_; }
  // Takes an exclusive lock that ends with this object or process. Returns false if it is held.
  bool TryLock() const;
  void Write(std::string_view text) const;  // Throws RunError.
  // Returns once the text is on storage. Throws RunError.
  void WriteDurably(std::string_view text) const;

 private:
  std::filesystem::path path_;
  int number_;
};

std::string FileText(const std::filesystem::path& path);  // Throws RunError.

// The file holds either what it held or all of `text`, whatever happens. Throws RunError.
void ReplaceFile(const std::filesystem::path& path, std::string_view text);

}  // namespace rocksbench
