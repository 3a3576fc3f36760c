#!/usr/bin/env bash
# The interval between two identical arms after equal wall time, load included: rocksbench on a settled
# tree against db_bench run back to back with the same flags, and judged by the same statistics.
# Usage: precision.sh [SECONDS [STEP]...]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${1:-60}
steps=("${@:2}")
((${#steps[@]} > 0)) || steps=(readrandom overwrite fillseq readwhilewriting)

declare -A flags=(
  [fillseq]="--benchmarks=fillseq"
  [overwrite]="--use_existing_db --benchmarks=overwrite --writes=400000"
  [readrandom]="--use_existing_db --benchmarks=readseq,readrandom --duration=1"
  [readwhilewriting]="--use_existing_db --benchmarks=readseq,readwhilewriting --duration=1 --benchmark_write_rate_limit=2097152"
)

back_to_back() {
  local step=$1 start=$SECONDS trial=0 arm
  rm -rf "$work/loaded"
  mkdir "$work/loaded"
  peer_folder
  [[ $step == fillseq ]] ||
    "$driver" "${quick[@]}" --db="$work/loaded" --disable_wal \
      --benchmarks=fillseq,flush,waitforcompaction,compact0 >/dev/null
  for (( ; SECONDS - start < budget; ++trial)); do
    for arm in a b; do
      rm -rf "$work/db"
      cp -al "$work/loaded" "$work/db"
      sync -f "$work"
      # shellcheck disable=SC2086
      peer_result $arm $trial "{\"ops_per_sec\":$("$db_bench" "${quick[@]}" --db="$work/db" --seed=$((trial + 1)) ${flags[$step]} 2>/dev/null | rate)}"
    done
  done
  rocksbench report "$work/peer" --format json 2>/dev/null
}

echo "| Step | Seconds | rocksbench | Trials | db_bench | Trials | Narrower by |"
echo "|---|---|---|---|---|---|---|"
for step in "${steps[@]}"; do
  {
    measure run --regime settled --steps "$step" --vary threads=1,1 --budget "$budget" --precision 0
    back_to_back "$step"
  } | jq -rs --arg budget "$budget" "$formats"' map(.cells[1]) as [$ours, $peer] |
    "| `\($ours.step)` | \($budget) | ±\($ours | width | fixed(2))% | \($ours.trials) | ±\($peer | width | fixed(2))% | \($peer.trials) | \(($peer | width) / ($ours | width) | fixed(1))x |"'
done
