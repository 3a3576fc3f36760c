#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace rocksbench::parse {

struct Line {
  std::string_view text;  // Without its ending, and valid until the next line is read.
  int64_t number = 0;
  bool ended = true;         // False when the file stops in it.
  bool fed = true;           // False when a carriage return alone ends it.
  bool meets_zeros = false;  // A run of NUL bytes starts where it stops.
};

// The lines of a plain or gzipped file. A carriage return alone also ends a line, as db_bench's
// progress needs, but like editors and grep the numbers count only line feeds. Byte order marks,
// colour codes and no-break spaces are taken out. A run of NUL bytes, as a crash leaves, ends a
// line as the end of the file does, and is passed over.
class LineReader {
 public:
  static constexpr size_t kLongestLine = 4 << 20;

  // "-" is standard input. Both functions throw InputError.
  explicit LineReader(const std::string& path);
  bool Next(Line& line);

  int64_t zeros_passed() const { return zeros_passed_; }
  // Why the compressed data stopped early, or nothing.
  const std::string& damage() const { return damage_; }

 private:
  bool Refill();
  size_t Find(char byte, size_t from) const;
  size_t FindZeros() const;
  size_t PassZeros(size_t from);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<char[]> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  size_t next_feed_ = 0;  // These three are end_ when there is none.
  size_t next_return_ = 0;
  size_t next_zeros_ = 0;
  bool in_zeros_ = false;  // The last line met a run that may go on.
  int64_t zeros_passed_ = 0;
  int64_t number_ = 1;
  bool exhausted_ = false;
  bool decorated_ = false;  // Looked for once a buffer, as it is rare.
  std::string damage_;
};

}  // namespace rocksbench::parse
