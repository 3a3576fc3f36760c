#include "parse/line_reader.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "parse/scan.h"
#include "records/error.h"

namespace rocksbench::parse {
namespace {

constexpr size_t kChunk = 128 << 10;  // Stays in the CPU's cache while it is scanned.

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
  return true;
}

bool LineReader::Next(Line& line) {
  size_t stop = 0;
  do {
    if (next_feed_ < begin_) next_feed_ = Find('\n', begin_);
    if (next_return_ < begin_) next_return_ = Find('\r', begin_);
    stop = std::min(next_feed_, next_return_);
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
  TakePrefix(line.text, "\xEF\xBB\xBF");  // Joined files have a BOM in the middle too.
  if (stop + 1 == next_feed_ && next_feed_ < end_) ++stop;
  if (stop == next_feed_) ++number_;
  begin_ = std::min(stop + 1, end_);
  return true;
}

}  // namespace rocksbench::parse
