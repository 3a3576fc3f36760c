#include "micro.h"

namespace rocksbench::micro {

benchmark::internal::Benchmark* Add(const std::string& name,
                                    const std::function<void(State&)>& body) {
  return benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime();
}

void AddByBlockSize(const std::string& name, const std::function<void(State&)>& body) {
  Add(name, body)->ArgName("block_size")->Arg(4 << 10)->Arg(16 << 10)->Arg(64 << 10);
}

}  // namespace rocksbench::micro
