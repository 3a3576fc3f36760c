#include "os/cpus.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>

#include <thread>

#include "os/proc.h"
#include "support/support.h"

namespace rocksbench {
namespace {

TEST(Cpus, OnlyTheNamedThreadsArePinned) {
  const std::vector<int> all = AllowedCpus();
  if (test::Execute({"nproc"}).out == "1\n") GTEST_SKIP() << "It needs two CPUs.";
  ASSERT_GE(all.size(), 2U);
  const auto cpus_left_to = [](const char* name) {
    std::vector<int> cpus;
    std::thread([&] {
      pthread_setname_np(pthread_self(), name);
      std::thread([] {
        pthread_setname_np(pthread_self(), "pinner");
        PinToCpus(getpid(), "reader", 1);
      }).join();
      cpus = AllowedCpus();
    }).join();
    return cpus;
  };
  EXPECT_EQ(cpus_left_to("reader"), std::vector{all.back()});
  EXPECT_EQ(cpus_left_to("writer"), all);
}

}  // namespace
}  // namespace rocksbench
