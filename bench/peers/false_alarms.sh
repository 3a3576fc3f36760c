#!/usr/bin/env bash
# How often identical arms are called different, and how often the gate fails on them.
# Usage: false_alarms.sh [RUNS [settled|steady]]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
runs=${1:-100}

if [[ ${2:-settled} == settled ]]; then
  options=(--regime settled --steps "readrandom,fwdrange,overwrite" --vary "threads=1,1" --set num=20k
    --set duration=0.04 --set warmup=0.01 --trials 4)
else
  # One key more gives each arm a tree of its own to age.
  options=(--steps overwrite --vary "num=40000,40001" --set write_buffer_size=1MiB
    --set target_file_size_base=1MiB --set max_bytes_for_level_base=4MiB --trials 3)
fi
for ((run = 1; run <= runs; ++run)); do
  status=0
  rocksbench run "${options[@]}" --set seed=$run --fail-on slower --out "$work/$run" --format json \
    >"$work/report" 2>/dev/null || status=$?
  jq -c --argjson status $status '{$status, cells: [.cells[] | select(.ratio_low)]}' "$work/report"
done | jq -rs "$formats"' [.[].cells[]] as $cells |
  "\($cells | map(select(.ratio_low > 1 or .ratio_high < 1)) | length) of \($cells | length) intervals exclude 1, with a mean width of ±\($cells | map(width) | add / length | fixed(1))%. The gate failed \(map(select(.status != 0)) | length) of \(length) runs."'
