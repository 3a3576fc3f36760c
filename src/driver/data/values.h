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

  rocksdb::Slice Next() {
    const size_t size = sizes_[next_size_];
    if (++next_size_ == sizes_.size()) next_size_ = 0;
    if (offset_ + size > pool_.size()) offset_ = 0;
    offset_ += size;
    return {&pool_[offset_ - size], size};
  }

  double mean_size() const;

 private:
  std::string pool_;
  std::vector<uint32_t> sizes_;  // Drawn ahead, and used in a cycle.
  size_t next_size_ = 0;
  size_t offset_ = 0;
};

}  // namespace rocksbench::driver
