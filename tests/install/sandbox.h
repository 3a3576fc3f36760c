#pragma once

#include "support/support.h"

namespace rocksbench::test {

// A release list and a PATH of the test's own, with a mock micromamba on it.
class Sandbox : public testing::Test {
 protected:
  Sandbox() {
    // It offers 99.1.0, which is really the RocksDB that the project was built with.
    Script("tools/micromamba", R"(
      echo "$*" >>micromamba.log
      if [[ $1 == search ]]; then
        echo '{"result": {"pkgs": [
          {"version": "99.10.0", "build": "a_0_jemalloc", "build_number": 0},
          {"version": "99.1.0", "build": "b_2_jemalloc", "build_number": 2},
          {"version": "99.1.0", "build": "c_1_default", "build_number": 1},
          {"version": "99.1.0", "build": "d_0", "build_number": 0},
          {"version": "99.9.0", "build": "e_0", "build_number": 0},
          {"version": "6.8.1", "build": "f_0", "build_number": 0}]}}'
        exit
      fi
      [[ $* != *c_1_default* ]] && echo "no route to host" >&2 && exit 1
      while [[ $1 != --prefix ]]; do shift; done
      make-prefix "$2")");
    Script("tools/make-prefix",
           "root='" ROCKSDB_ROOT "' headers='" ROCKSDB_INCLUDE_DIR "' library='" ROCKSDB_LIBRARY
           R"('
      [[ $root ]] && exec ln -s "$root" "$1"
      mkdir -p "$1/lib" "$1/include"
      cp -a "$library"* "$1/lib"
      cp -r "$headers/rocksdb" "$1/include")");
  }

  void Script(const std::string& name, const std::string& body) const {
    WriteFile(dir_ / name, "#!/usr/bin/env bash\n" + body + "\n");
    fs::permissions(dir_ / name, fs::perms::owner_exec, fs::perm_options::add);
  }

  // Runs in the sandbox's folder. Variables to set may come first.
  Ran Here(const Args& command) const {
    const std::string path =
        dir_ / "tools" + ":" + Program("").string() + ":" + std::getenv("PATH");
    return Execute(
        Args{"env", "-C", dir_.path(), "PATH=" + path, "ROCKSBENCH_HOME=" + dir_ / "my home"} +
        command);
  }

  // All that the release list's folder holds, hidden or not.
  Args Stored() const {
    Args names;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(releases_, absent)) {
      names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
  }

  TempDir dir_;
  fs::path releases_ = dir_ / "my home/releases";
  const Args tiny_study_ = {"--steps",   "readrandom", "--set",           "num=1000", "--set",
                            "reads=500", "--set",      "cache_size=8MiB", "--regime", "settled"};
};

}  // namespace rocksbench::test
