#!/usr/bin/env bash
# Fuzzes the parser under the address and undefined-behaviour sanitizers.
#   tests/parse/fuzz.sh [SECONDS [SEED_FILE...]]
# The corpus and any input that crashes are kept in build-fuzz.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
seconds=${1:-600}

CXX=clang++-22 cmake -S "$root" -B "$build" -G Ninja \
  -DROCKSBENCH_SANITIZE=address,undefined,float-cast-overflow,fuzzer-no-link >/dev/null
cmake --build "$build" --target parse_fuzz

# Small pieces run many times faster than whole files.
mkdir -p "$build/corpus"
for seed in "$root"/tests/parse/data/* "${@:2}"; do
  split --line-bytes=4096 "$seed" "$build/corpus/$(basename "$seed")."
done
gzip -c "$root/tests/parse/data/summary.tsv" >"$build/corpus/summary.gz"
exec "$build/bin/parse_fuzz" "$build/corpus" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
  -artifact_prefix="$build/" -print_final_stats=1
