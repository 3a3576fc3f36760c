#!/usr/bin/env bash
# Runs clang-format, clang-tidy and shellcheck. Give regular expressions to tidy only some folders:
#   scripts/lint.sh src/parse tests/parse
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.cc' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
git ls-files -z '*.sh' '*.sbatch' .ci/run | xargs -0 shellcheck --external-sources

# One unit a folder: clang-tidy spends most of its time on library headers.
CXX=clang++-22 cmake --preset release -B build-lint -DROCKSBENCH_UNITY=ON \
  -DCMAKE_CXX_FLAGS="--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")" >/dev/null
run-clang-tidy-22 -quiet -p build-lint -j "$(nproc)" "${@:-.}" 2>&1 | sed -E '/warnings? generated\.$/d'
