#include "parse/line_reader.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

constexpr size_t kChunk = 128 << 10;  // Stays in the CPU's cache while it is scanned.

// Takes out a terminal's colour codes, and turns the no-break spaces of pasted text into plain
// ones. The result starts at `to`, which may be where `text` starts.
std::string_view Undecorate(std::string_view text, char* to) {
  size_t size = 0;
  while (!text.empty()) {
    if (TakePrefix(text, "\u00A0")) {
      to[size++] = ' ';
    } else if (TakePrefix(text, "\x1B[")) {
      text.remove_prefix(std::min(text.find_first_not_of("0123456789;"), text.size()));
      if (!TakePrefix(text, "m")) TakePrefix(text, "K");
    } else {
      to[size++] = text.front();
      text.remove_prefix(1);
    }
  }
  return {to, size};
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : path_(path),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose),
      buffer_(std::make_unique_for_overwrite<char[]>(kLongestLine + 2 + kChunk)) {
  if (!file_) throw InputError("cannot open {}: {}", path, std::strerror(errno));
  gzbuffer(file_.get(), kChunk / 4);
}

size_t LineReader::Find(char byte, size_t from) const {
  return std::min(std::string_view(buffer_.get(), end_).find(byte, from), end_);
}

// A few NULs are raw bytes in an event, or UTF-16.
size_t LineReader::FindZeros() const {
  static constexpr char kRun[32] = {};
  if (in_zeros_ && begin_ < end_ && buffer_[begin_] == '\0') return begin_;
  return std::min(std::string_view(buffer_.get(), end_).find(kRun, begin_, sizeof kRun), end_);
}

size_t LineReader::PassZeros(size_t from) {
  const size_t to =
      std::min(std::string_view(buffer_.get(), end_).find_first_not_of('\0', from), end_);
  zeros_passed_ += to - from;
  in_zeros_ = to == end_;
  return to;
}

bool LineReader::Refill() {
  if (exhausted_) return false;
  end_ -= begin_;
  std::memmove(buffer_.get(), buffer_.get() + begin_, end_);
  begin_ = 0;
  const int size = gzread(file_.get(), buffer_.get() + end_, kChunk);
  if (size > 0) {
    end_ += size;
  } else {
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error == Z_ERRNO) throw InputError("cannot read {}: {}", path_, std::strerror(errno));
    if (error != Z_OK) damage_ = error == Z_BUF_ERROR ? "stops early" : "is corrupt";
    exhausted_ = true;
  }
  next_feed_ = Find('\n', 0);
  next_return_ = Find('\r', 0);
  next_zeros_ = FindZeros();
  decorated_ = Find('\x1B', 0) < end_ || std::string_view(buffer_.get(), end_).contains("\u00A0");
  return true;
}

bool LineReader::Next(Line& line) {
  size_t stop = 0;
  do {
    if (next_feed_ < begin_) next_feed_ = Find('\n', begin_);
    if (next_return_ < begin_) next_return_ = Find('\r', begin_);
    if (next_zeros_ < begin_) next_zeros_ = FindZeros();
    stop = std::min({next_feed_, next_return_, next_zeros_});
    if (stop - begin_ > kLongestLine) {
      throw InputError(
          "{}:{}: the line is longer than the limit of {} MiB. RocksDB writes none so long; "
          "remove it, or check that this is the right file.",
          path_, number_, kLongestLine >> 20);
    }
    // The byte after the ending must be at hand, to tell CRLF from CR.
  } while (stop + 1 >= end_ && Refill());
  if (begin_ == end_) return false;

  line = {{buffer_.get() + begin_, stop - begin_}, number_, stop < end_};
  TakePrefix(line.text, kByteOrderMark);  // Joined files have a BOM in the middle too.
  if (decorated_) line.text = Undecorate(line.text, buffer_.get() + begin_);
  if (stop == next_zeros_ && stop < end_) {
    line.ended = line.fed = false;
    line.meets_zeros = !in_zeros_ || stop > begin_;
    begin_ = PassZeros(stop);
    return true;
  }
  in_zeros_ = false;
  if (stop + 1 == next_feed_ && next_feed_ < end_) ++stop;
  line.fed = stop == next_feed_;
  if (line.fed) ++number_;
  begin_ = std::min(stop + 1, end_);
  return true;
}

}  // namespace rocksbench::parse
