#!/usr/bin/env bash
# Whether the rate that `capacity` finds is true: long runs at 90% and at 125% of it.
# Usage: capacity.sh [SECONDS_AT_90% [P99_LIMIT [SECONDS_AT_125%]]]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
declare -A seconds=([90]=${1:-600} [125]=${3:-${1:-600}})
limit=${2:-1ms}
kept=(--keep-db --db-dir "$work")

measure capacity --limit "p99=$limit" "${kept[@]}" >"$work/capacity.json"
jq -r '"\(.answer[0]) It took \(.seconds.total | round) s."' "$work/capacity.json"
echo "| Share of that rate | Seconds | Offered | Reached | p99 |"
echo "|---|---|---|---|---|"
for percent in 90 125; do
  offered=$(jq ".cells[0].capacity.rate * $percent / 100 | round" "$work/capacity.json")
  measure run --steps overwrite --across "rate=$offered" --set "duration=${seconds[$percent]}" --trials 1 "${kept[@]}" |
    jq -r --arg percent $percent --arg seconds "${seconds[$percent]}" "$formats"'.cells[0] |
      "| \($percent)% | \($seconds) | \(.target_ops_per_sec) | \(.ops_per_sec | round) | \(.p99_ns / 1e6 | fixed(3)) ms |"'
done
