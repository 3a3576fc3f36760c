#!/usr/bin/env bash
# Installs what is missing, builds into build/ and runs the quick study. Arguments go to
# `rocksbench run`. ROCKSDB_ROOT names a prefix to use instead of the system's RocksDB. Without it,
# and where micromamba is on the PATH, this also adds conda-forge's release build.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/packages.sh" build
cmake -S "$root" --preset release -DROCKSBENCH_UNITY=ON ${ROCKSDB_ROOT:+"-DROCKSDB_ROOT=$ROCKSDB_ROOT"}
cmake --build "$root/build" --parallel "$(nproc)" --target rocksbench
rocksbench=$root/build/bin/rocksbench

# Debian's RocksDB has assertions on. Runs prefer a build without them, once the list has one.
release=8.5.3
if [[ -z ${ROCKSDB_ROOT:-} ]] && command -v micromamba >/dev/null; then
  case $("$rocksbench" releases 2>/dev/null | awk -v name=$release '$1 == name') in
    '') "$rocksbench" releases add $release >&2 ;;
    *outdated*) "$rocksbench" releases refresh $release >&2 ;;
  esac || {
    (($? != 130)) || exit 130
    echo "Going on without RocksDB $release." >&2
  }
fi
exec "$rocksbench" run "$@"
