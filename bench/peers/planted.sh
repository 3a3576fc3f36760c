#!/usr/bin/env bash
# How often `rocksbench calibrate` finds its planted 3%, and how often it calls the twin different.
# Usage: planted.sh [RUNS]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"

echo "| Twin | Verdict | Slowed | Verdict |"
echo "|---|---|---|---|"
for ((run = 0; run < ${1:-10}; ++run)); do
  measure calibrate --budget 60s | jq -r "$formats"'
    .cells[1:] | map("| \(interval) | \(.verdict) ") | add + "|"'
done
