#include "driver/workloads/insert/radix_sort.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

namespace rocksbench::driver {
namespace {

void InsertionSort(std::span<const SortEntry> from, SortEntry* to) {
  for (size_t i = 0; i < from.size(); ++i) {
    const SortEntry entry = from[i];
    size_t place = i;
    for (; place > 0 && to[place - 1].key > entry.key; --place) to[place] = to[place - 1];
    to[place] = entry;
  }
}

}  // namespace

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

}  // namespace rocksbench::driver
