#!/usr/bin/env bash
# The interval between two identical arms after equal wall time, load included: rocksbench against
# db_bench run back to back with the same flags, and judged by the same statistics.
# Usage: precision.sh [SECONDS [STEP]...]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${1:-60}
steps=("${@:2}")
((${#steps[@]} > 0)) || steps=(readrandom overwrite fillseq readwhilewriting)

# The quick study's flags, as db_bench takes them.
shape=(--num=1000000 --key_size=20 --value_size=400 --block_size=8192 --bloom_bits=10
  --compression_type=lz4 --write_buffer_size=16777216 --target_file_size_base=16777216
  --max_bytes_for_level_base=67108864 --max_bytes_for_level_multiplier=8 --cache_size=1073741824)
declare -A flags=(
  [fillseq]="--benchmarks=fillseq"
  [overwrite]="--use_existing_db --benchmarks=overwrite --writes=400000"
  [readrandom]="--use_existing_db --benchmarks=readseq,readrandom --duration=1"
  [readwhilewriting]="--use_existing_db --benchmarks=readseq,readwhilewriting --duration=1 --benchmark_write_rate_limit=2097152"
)

back_to_back() {
  local step=$1 folder=$work/peer start=$SECONDS trial=0 arm
  rm -rf "$folder" "$work/loaded"
  mkdir "$folder" "$work/loaded"
  jq -n --arg step "$step" '{schema: 1, type: "plan", steps: [$step], conditions: [{name: ""}],
    arms: [{name: "a"}, {name: "b"}]}' >"$folder/plan.json"
  [[ $step == fillseq ]] ||
    rocksbench-driver "${shape[@]}" --db="$work/loaded" --disable_wal \
      --benchmarks=fillseq,flush,waitforcompaction,compact0 >/dev/null
  for (( ; SECONDS - start < budget; ++trial)); do
    for arm in a b; do
      rm -rf "$work/db"
      cp -al "$work/loaded" "$work/db"
      sync -f "$work"
      # shellcheck disable=SC2086
      printf '{"schema":1,"type":"measurement","step":"%s","arm":"%s","trial":%d,"result":{"ops_per_sec":%d}}\n' \
        "$step" $arm $trial "$(db_bench "${shape[@]}" --db="$work/db" --seed=$((trial + 1)) ${flags[$step]} 2>/dev/null | rate)"
    done
  done >"$folder/results.jsonl"
  rocksbench report "$folder" --format json 2>/dev/null
}

echo "| Step | Seconds | rocksbench | Trials | db_bench | Trials | Narrower by |"
echo "|---|---|---|---|---|---|---|"
for step in "${steps[@]}"; do
  {
    measure run --steps "$step" --vary threads=1,1 --budget "$budget" --precision 0
    back_to_back "$step"
  } | jq -rs --arg budget "$budget" "$formats"' map(.cells[1]) as [$ours, $peer] |
    "| `\($ours.step)` | \($budget) | ±\($ours | width | fixed(2))% | \($ours.trials) | ±\($peer | width | fixed(2))% | \($peer.trials) | \(($peer | width) / ($ours | width) | fixed(1))x |"'
done
