#!/usr/bin/env bash
# Installs the Debian packages of the named groups, where they are missing: build, test, lint.
set -euo pipefail

declare -A groups=(
  [build]="ninja-build librocksdb-dev libgflags-dev libbenchmark-dev libfmt-dev
    libcli11-dev nlohmann-json3-dev libsimdjson-dev libtomlplusplus-dev libmuparser-dev
    libboost-dev libboost-filesystem-dev zlib1g-dev libkainjow-mustache-dev libjs-chart.js
    libsnappy-dev liblz4-dev libzstd-dev libgtest-dev libgmock-dev librapidcheck-dev
    libeigen3-dev linux-perf"
  [test]="rocksdb-tools chromium fonts-dejavu-core python3-jsonschema parallel groff-base time
    jq util-linux-extra"
  [lint]="git clang-22 clang-tidy-22 clang-format-22 shellcheck"
)

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
done
((${#missing[@]} > 0)) || exit 0

if ! command -v apt-get >/dev/null; then
  echo "There is no apt here, so nothing is installed. Your system needs its equivalents of these" >&2
  echo "Debian packages; CMake will name the first one that it cannot find:" >&2
  echo "${missing[*]}" | fold -s -w 96 | sed 's/^/  /' >&2
  exit 0
fi
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
