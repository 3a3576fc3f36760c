#!/usr/bin/env bash
# One tuning question, asked of a small application itself, of its trace and of a mix like it: what
# does a block cache that holds all the data gain over one of 8 MiB? It takes about 3 minutes.
# Usage: three_ways.sh [KEYS] [CALLS] [TRIALS]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
keys=${1:-600000} calls=${2:-500000} trials=${3:-5}
declare -A cache=([a]=$((8 << 20)) [b]=$((512 << 20)))

# Takes the cache's size, and perhaps a file for the trace.
serve() {
  rm -rf "$work/copy"
  cp -r "$work/db" "$work/copy"
  rocksbench-small-application serve "$work/copy" "$keys" "$calls" "$@" | rate
}

row() {
  jq -r --arg name "$1" "$formats"'.cells | "| \($name) | \(.[0].value | round) | \(.[1] | interval) |"'
}

rocksbench-small-application load "$work/db" "$keys" 0 "${cache[a]}"
serve "${cache[a]}" "$work/trace" >/dev/null

echo "| Asked of | Calls a second, small cache | Large over small |"
echo "|---|---|---|"
peer_folder
for ((trial = 0; trial < trials; ++trial)); do
  for arm in $(shuf -e a b); do
    peer_result "$arm" "$trial" "{\"ops_per_sec\":$(serve "${cache[$arm]}")}"
  done
done
rocksbench report "$work/peer" --format json | row "The application"

question=(--from-db "$work/db" --vary "cache_size=${cache[a]},${cache[b]}" --set scan_length=10)
measure run "${question[@]}" --trials "$trials" --steps replay --set trace_file="$work/trace" | row replay
measure run "${question[@]}" --trials 3 --steps mixed --set mix=get=70:put=18:delete=2:scan=10 | row mixed
