#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace rocksbench::driver {

// A stable sort by key in bounded memory: sorted runs spill to a file and are merged. It is built
// for speed, because its time dilutes the RocksDB work that an index build is there to measure.
class ExternalSort {
 public:
  struct Entry {
    uint64_t key;  // Below 2^63.
    int64_t row;
    bool operator==(const Entry&) const = default;
  };

  // Takes its memory at once. The file is made only when needed, and never outlives the process.
  ExternalSort(size_t memory_bytes, std::filesystem::path spill_file);

  void Add(Entry entry) {
    if (size_ == capacity_) Spill();
    memory_[size_++] = entry;
  }

  // Ends the input, and gives it back in order, a piece at a time. A piece lasts until the next
  // call. After the empty one at the end, a new sort may begin.
  std::span<const Entry> Next();

  int64_t spilled_bytes() const { return spilled_bytes_; }

 private:
  struct Run {
    int64_t next, end;  // The entries that are still in the file.
    std::span<Entry> buffer;
    std::span<const Entry> unread;
  };
  // A node of the tournament between the runs' first entries.
  struct Winner {
    uint64_t key;
    size_t run;
  };

  std::span<Entry> SortInMemory();
  void Spill();
  void StartMerge();
  void Replay(size_t run);
  void CheckFile() const;

  size_t capacity_;  // Of a run: half the memory, since the radix sort copies.
  std::vector<Entry> memory_;
  size_t size_ = 0;
  std::filesystem::path path_;
  std::fstream file_;
  int64_t spilled_bytes_ = 0;
  std::vector<Run> runs_;
  std::vector<Winner> tree_;  // Empty until the merge starts.
  std::span<Entry> output_;
};

}  // namespace rocksbench::driver
