#include "driver/workloads/external_sort.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "records/error.h"

namespace rocksbench::driver {
namespace {

using SortEntry = ExternalSort::Entry;

constexpr uint64_t kRunEnded = UINT64_MAX;

// `to` may be `from` itself.
void InsertionSort(std::span<const SortEntry> from, SortEntry* to) {
  for (size_t i = 0; i < from.size(); ++i) {
    const SortEntry entry = from[i];
    size_t place = i;
    for (; place > 0 && to[place - 1].key > entry.key; --place) to[place] = to[place - 1];
    to[place] = entry;
  }
}

// Deals the entries into piles by the highest bits that differ. Many entries go into few piles,
// which then fit the CPU's cache; few go into a pile each, which leaves almost nothing to compare.
void RadixSort(std::span<SortEntry> entries, SortEntry* spare) {
  constexpr int kCoarseBits = 9, kFinestBits = 14;
  constexpr uint32_t kSmallPile = 24;
  uint64_t differing = 0;
  for (const SortEntry& entry : entries) differing |= entry.key ^ entries[0].key;
  if (differing == 0) return;
  const int size_bits = std::bit_width(entries.size());
  const int bits = size_bits < kFinestBits ? size_bits + 1 : kCoarseBits;
  const int shift = std::max(0, static_cast<int>(std::bit_width(differing)) - bits);
  const auto pile = [=](const SortEntry& entry) {
    return (entry.key >> shift) & ((1 << bits) - 1);
  };

  std::vector<uint32_t> places(size_t{1} << bits);
  for (const SortEntry& entry : entries) ++places[pile(entry)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), uint32_t{0});
  for (const SortEntry& entry : entries) spare[places[pile(entry)]++] = entry;
  uint32_t begin = 0;
  for (const uint32_t end : places) {
    if (end - begin > kSmallPile) RadixSort({spare + begin, spare + end}, &entries[begin]);
    begin = end;
  }
  InsertionSort({spare, entries.size()}, entries.data());
}

}  // namespace

ExternalSort::ExternalSort(size_t memory_bytes, std::filesystem::path spill_file)
    : capacity_(std::clamp<size_t>(memory_bytes / 2 / sizeof(Entry), 1, UINT32_MAX)),
      memory_(2 * capacity_),
      path_(std::move(spill_file)) {}

std::span<SortEntry> ExternalSort::SortInMemory() {
  const std::span<Entry> entries(memory_.data(), std::exchange(size_, 0));
  RadixSort(entries, &memory_[capacity_]);
  return entries;
}

void ExternalSort::CheckFile() const {
  if (file_) return;
  throw RunError("cannot sort through '{}': {}. Free some space there.", path_.string(),
                 std::strerror(errno));
}

void ExternalSort::Spill() {
  if (runs_.empty()) {
    file_.open(path_, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    CheckFile();
    std::filesystem::remove(path_);
  }
  const std::span<const Entry> sorted = SortInMemory();
  const auto bytes = static_cast<int64_t>(sorted.size_bytes());
  file_.write(reinterpret_cast<const char*>(sorted.data()), bytes).flush();
  CheckFile();
  spilled_bytes_ += bytes;
  const int64_t first = runs_.empty() ? 0 : runs_.back().end;
  runs_.push_back({first, first + std::ssize(sorted)});
}

void ExternalSort::StartMerge() {
  Spill();
  // Small enough for the runs' buffers to stay in the CPU's cache.
  constexpr size_t kLargestBuffer = 4096;
  if (memory_.size() <= runs_.size()) memory_.resize(runs_.size() + 1);
  const size_t share = std::min(kLargestBuffer, memory_.size() / (runs_.size() + 1));
  output_ = std::span(memory_).first(share);
  tree_.assign(2 * std::bit_ceil(runs_.size()), {kRunEnded, 0});
  for (size_t run = 0; run < runs_.size(); ++run) {
    runs_[run].buffer = std::span(memory_).subspan((run + 1) * share, share);
    Replay(run);
  }
}

// Enters a run's first entry in the tournament. A tie goes to the earlier run.
void ExternalSort::Replay(size_t number) {
  Run& run = runs_[number];
  if (run.unread.empty() && run.next < run.end) [[unlikely]] {
    const int64_t count = std::min(std::ssize(run.buffer), run.end - run.next);
    constexpr int64_t kEntryBytes = sizeof(Entry);
    file_.seekg(run.next * kEntryBytes);
    file_.read(reinterpret_cast<char*>(run.buffer.data()), count * kEntryBytes);
    CheckFile();
    run.next += count;
    run.unread = run.buffer.first(count);
  }
  size_t node = tree_.size() / 2 + number;
  tree_[node] = {run.unread.empty() ? kRunEnded : run.unread[0].key, number};
  for (node /= 2; node > 0; node /= 2) {
    tree_[node] = tree_[2 * node + (tree_[2 * node + 1].key < tree_[2 * node].key ? 1 : 0)];
  }
}

std::span<const SortEntry> ExternalSort::Next() {
  if (runs_.empty()) return SortInMemory();
  if (tree_.empty()) StartMerge();
  size_t count = 0;
  while (count < output_.size() && tree_[1].key != kRunEnded) {
    std::span<const Entry>& unread = runs_[tree_[1].run].unread;
    output_[count++] = unread[0];
    unread = unread.subspan(1);
    Replay(tree_[1].run);
  }
  if (count == 0) {
    runs_.clear();
    tree_.clear();
    file_.close();
  }
  return output_.first(count);
}

}  // namespace rocksbench::driver
