#!/usr/bin/env bash
# Installs what is missing, builds into build/ and runs the quick study. Arguments go to
# `rocksbench run`. ROCKSDB_ROOT names a prefix to use instead of the system's RocksDB.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/packages.sh" build
cmake -S "$root" --preset release -DROCKSBENCH_UNITY=ON ${ROCKSDB_ROOT:+"-DROCKSDB_ROOT=$ROCKSDB_ROOT"}
cmake --build "$root/build" --parallel "$(nproc)" --target rocksbench
exec "$root/build/bin/rocksbench" run "$@"
