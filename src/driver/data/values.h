#pragma once

#include <rocksdb/slice.h>

#include <vector>

#include "driver/data/key_sample.h"
#include "driver/flags/settings.h"

namespace rocksbench::driver {

// The bytes that db_bench 8.9 cuts its values from on x86, whatever the release and the CPU.
std::string MakeValuePool(size_t least_size, double compression_ratio);

double MeanValueSize(const Settings& settings);

// One thread's source of values: consecutive slices of the pool, or those of a sample.
class Values {
 public:
  Values(const Settings& settings, uint64_t seed, const KeySample* sample = nullptr);

  // A sample gives each column family values of its own.
  rocksdb::Slice Next(uint32_t family = 0) {
    Stream& stream = StreamOf(family);
    const size_t size = stream.sizes[stream.next_size];
    if (++stream.next_size == stream.sizes.size()) stream.next_size = 0;
    return stream.Cut(size);
  }
  // At most a MiB, or the longest value if that is more.
  rocksdb::Slice OfSize(size_t size, uint32_t family = 0) {
    Stream& stream = StreamOf(family);
    return stream.Cut(std::min(size, stream.pool.size()));
  }

  double mean_size() const { return mean_size_; }

 private:
  struct Stream {
    rocksdb::Slice Cut(size_t size) {
      if (offset + size > pool.size()) offset = 0;
      offset += size;
      return {&pool[offset - size], size};
    }

    std::string pool;
    std::vector<uint32_t> sizes;  // Drawn ahead, and used in a cycle.
    size_t next_size = 0;
    size_t offset = 0;
  };

  Stream& StreamOf(uint32_t family) { return family < own_count_ ? own_[family] : common_; }
  void TakeFrom(const KeySample& sample);

  Stream common_;
  std::vector<Stream> own_;
  uint32_t own_count_ = 0;
  double mean_size_ = 0;
};

}  // namespace rocksbench::driver
