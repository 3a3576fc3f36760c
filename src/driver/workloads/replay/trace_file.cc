#include "driver/workloads/replay/trace_file.h"

#include <endian.h>
#include <rocksdb/trace_record.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench::driver {
namespace {

constexpr size_t kTraceBufferBytes = 1 << 20;

// A record is a time of 8 bytes, a type of 1 and a length of 4, and then that many bytes.
class TraceRecords : public rocksdb::TraceReader {
 public:
  explicit TraceRecords(const std::string& path) : path_(path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    file_.rdbuf()->pubsetbuf(buffer_.data(), std::ssize(buffer_));
    if (!error) file_.open(path, std::ios::binary);
    if (!file_.is_open()) {
      throw InputError("cannot read trace_file '{}': {}", path,
                       error ? error.message() : std::strerror(errno));
    }
  }

  // Returns false where no whole record of at most `longest` bytes follows.
  bool Next(std::string& record, uint64_t longest = UINT64_MAX) {
    if (size_ - offset_ < kHeadBytes) return false;
    char head[kHeadBytes];
    Take(head, kHeadBytes);
    uint32_t length = 0;
    std::memcpy(&length, head + kTypeAt + 1, sizeof length);
    length = le32toh(length);
    if (length > std::min(longest, size_ - offset_)) return false;
    record.resize(kHeadBytes + length);
    std::memcpy(record.data(), head, kHeadBytes);
    Take(record.data() + kHeadBytes, length);
    return true;
  }
  bool AtEnd() const { return offset_ == size_; }

  static rocksdb::TraceType TypeOf(const std::string& record) {
    return static_cast<rocksdb::TraceType>(record[kTypeAt]);
  }
  static uint64_t MicrosOf(const std::string& record) {
    uint64_t micros = 0;
    std::memcpy(&micros, record.data(), sizeof micros);
    return le64toh(micros);
  }
  static std::string PayloadOf(const std::string& record) { return record.substr(kHeadBytes); }

  rocksdb::Status Read(std::string* record) override {
    return Next(*record) ? rocksdb::Status::OK() : rocksdb::Status::Corruption("it is cut");
  }
  rocksdb::Status Close() override { return rocksdb::Status::OK(); }
  rocksdb::Status Reset() override {
    file_.seekg(0);
    offset_ = 0;
    return rocksdb::Status::OK();
  }

 private:
  static constexpr size_t kTypeAt = 8, kHeadBytes = 13;

  void Take(char* into, std::streamsize bytes) {
    if (file_.rdbuf()->sgetn(into, bytes) != bytes)
      throw InputError("trace_file '{}' shrank while it was read", path_);
    offset_ += bytes;
  }

  std::string path_;
  std::vector<char> buffer_ = std::vector<char>(kTraceBufferBytes);
  std::ifstream file_;
  uint64_t size_ = 0, offset_ = 0;
};

// RocksDB's own reading of a header trusts it to have these fields.
void RequireQueryTrace(TraceRecords& records, const std::string& path) {
  constexpr uint64_t kLongestHeader = 1024;
  std::string record;
  if (records.Next(record, kLongestHeader) &&
      TraceRecords::TypeOf(record) == rocksdb::kTraceBegin) {
    const std::vector<std::string> fields = Split(TraceRecords::PayloadOf(record), '\t');
    if (fields.size() > 3 && fields[0] == "feedcafedeadbeef" &&
        fields[1].starts_with("Trace Version: ") && fields[2].starts_with("RocksDB Version: "))
      return;
  }
  throw InputError(
      "'{}' is no trace of DB::StartTrace. Traces of the block cache or of IO cannot be replayed, "
      "and a compressed trace must be unpacked first.",
      path);
}

TraceSummary ScanTrace(const std::string& path) {
  using enum rocksdb::TraceType;
  TraceRecords records(path);
  RequireQueryTrace(records, path);
  TraceSummary trace;
  uint64_t last_micros = 0;
  for (std::string record;;) {
    if (!records.Next(record)) {
      throw InputError(
          "the trace '{}' is cut after {} calls. Call DB::EndTrace before you copy it, and copy "
          "all "
          "of it.",
          path, trace.calls);
    }
    const rocksdb::TraceType type = TraceRecords::TypeOf(record);
    if (type == kTraceEnd && records.AtEnd()) break;
    const bool seek = type == kTraceIteratorSeek || type == kTraceIteratorSeekForPrev;
    if (!seek && type != kTraceWrite && type != kTraceGet && type != kTraceMultiGet) {
      throw InputError(
          "the trace '{}' is damaged, or joined to another: after {} calls it has a record of type "
          "{}, which is no call. Record it again.",
          path, trace.calls, static_cast<int>(type));
    }
    if (trace.calls++ == 0) trace.first_micros = TraceRecords::MicrosOf(record);
    last_micros = std::max(last_micros, TraceRecords::MicrosOf(record));
    trace.seeks += seek ? 1 : 0;
  }
  if (trace.calls == 0)
    throw InputError("the trace '{}' holds no call. Record it while the database is in use.", path);
  trace.seconds = static_cast<double>(last_micros - trace.first_micros) / 1e6;
  return trace;
}

}  // namespace

const TraceSummary& SummariseTrace(const std::string& path) {
  static std::map<std::string, TraceSummary> known;
  const auto found = known.find(path);
  return found != known.end() ? found->second : known.emplace(path, ScanTrace(path)).first->second;
}

const std::string& TraceFingerprint(const std::string& path) {
  static std::map<std::string, std::string> known;
  SummariseTrace(path);
  std::string& hash = known[path];
  if (!hash.empty()) return hash;
  std::ifstream file(path, std::ios::binary);
  for (std::string block(kTraceBufferBytes, '\0'); file;) {
    file.read(block.data(), std::ssize(block));
    hash += HashText({block.data(), static_cast<size_t>(file.gcount())});
    hash = HashText(hash);
  }
  return hash;
}

std::unique_ptr<rocksdb::TraceReader> OpenTrace(const std::string& path) {
  return std::make_unique<TraceRecords>(path);
}

}  // namespace rocksbench::driver
