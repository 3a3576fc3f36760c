#!/usr/bin/env bash
# Installs what is missing, builds into build/ with warnings as errors and runs every test.
# Arguments go to ctest. ROCKSDB_ROOT names a prefix to use instead of the system's RocksDB.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build test
cmake --preset release -DROCKSBENCH_UNITY=ON -DROCKSBENCH_WERROR=ON ${ROCKSDB_ROOT:+"-DROCKSDB_ROOT=$ROCKSDB_ROOT"}
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --output-on-failure --parallel "$(nproc)" "$@"
