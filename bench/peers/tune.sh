#!/usr/bin/env bash
# Measures what `rocksbench tune` gains, and checks it against long runs of db_bench.
# Usage: tune.sh CHECK [WORKLOAD]...   The workloads are reads, writes and scans; all by default.
#   defaults  tunes from RocksDB's own defaults, with a 32 MiB cache
#   quick     tunes from the quick study's settings
#   grid      runs a full grid of 36 candidates, then tunes the same space in a fifth of its time
# BUDGET is tune's seconds, and NUM the keys. After defaults and quick, db_bench runs REPEATS pairs
# (0 for none) of LONG seconds each. GRID_TRIALS is the grid's. Results are kept under KEEP, if set.
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${BUDGET:-900} num=${NUM:-1000000} repeats=${REPEATS:-3} long=${LONG:-40}
check=${1:?name a check: defaults, quick or grid}
chosen=("${@:2}")
((${#chosen[@]} > 0)) || chosen=(reads writes scans)
results=${KEEP:-$work}

# Each has the step and its flags. db_bench has the same benchmarks.
declare -A workloads=(
  [reads]="readwhilewriting benchmark_write_rate_limit=8388608"
  [writes]="readrandomwriterandom readwritepercent=10"
  [scans]="seekrandomwhilewriting seek_nexts=10 benchmark_write_rate_limit=8388608"
)
grid=("cache_type=lru_cache,fixed_hyper_clock_cache" "min_level_to_compress=-1,1"
  "block_size=8192,2048,32768" "level0_file_num_compaction_trigger=4,2,8")

# The study of the baseline. EXTRA adds flags to it, such as a small memtable for a small NUM.
write_study() {
  local flag
  [[ $check == defaults ]] && echo 'defaults = "library"'
  echo "steps = [\"$step\"]"
  echo "[set]"
  {
    if [[ $check == defaults ]]; then
      printf '%s\n' key_size=20 value_size=400 cache_size=33554432
    else
      printf '%s\n' "${quick[@]#--}"
    fi
    # shellcheck disable=SC2086
    printf '%s\n' "num=$num" "${flags[@]}" ${EXTRA:-}
  } | tac | awk -F= '!seen[$1]++' | while read -r flag; do echo "${flag%%=*} = \"${flag#*=}\""; done
}

# Takes the folder's name, the command and its options, and prints the report as JSON.
keep() {
  rocksbench "$2" "$work/study.toml" "${@:3}" --out "$results/$check-$name-$1" --format json \
    2>"$results/$check-$name-$1.log" || { tail "$results/$check-$name-$1.log" >&2 && false; }
}

# Takes the arm's name, and prints its cache, which no OPTIONS file holds, as db_bench's flags.
cache_as_flags() {
  jq -rs --arg arm "$1" 'map(select(.arm == $arm))[-1].context.options |
    "--cache_size=\(.["cache.capacity"])", "--cache_type=\(.["cache.type"] | ltrimstr("fixed_"))",
    "--block_size=\(.["table.block_size"])", "--cache_numshardbits=\(.["cache.num_shard_bits"])",
    "--cache_high_pri_pool_ratio=\(.["cache.high_pri_pool_ratio"] // 0)"' "$folder/details.jsonl"
}

# Loads and ages a tree with db_bench, and prints the rate of the second of two runs on it.
long_run() {
  local run=("$db_bench" --num="$num" --key_size=20 --value_size=400 "${flags[@]/#/--}" "${@:2}" --db="$work/db")
  "${run[@]}" --benchmark_write_rate_limit=0 --seed=$(($1 + 1)) \
    --benchmarks=fillseq,overwrite,overwrite,overwrite >/dev/null
  "${run[@]}" --use_existing_db --seed=$((1000 * $1 + 1000)) --duration=$((long / 2)) \
    --benchmarks="readseq,readseq,$step,$step" | rate
}

in_db_bench() {
  local trial arm a b own
  mapfile -t own < <(jq -rs 'map(select(.arm == "baseline"))[-1].flags | to_entries[] |
    "--\(.key)=\(.value)"' "$folder/details.jsonl")
  rm -rf "$work/empty"
  "$driver" "${own[@]}" --db="$work/empty" --benchmarks=levelstats &>/dev/null
  mapfile -t a < <(printf -- '--options_file=%s\n' "$work"/empty/OPTIONS-* | tail -1 && cache_as_flags baseline)
  mapfile -t b < <(echo "--options_file=$folder/OPTIONS.tuned" && cache_as_flags "$(jq -r .tuning.arm <<<"$report")")
  peer_folder
  for ((trial = 0; trial < repeats; ++trial)); do
    for arm in $( ((trial % 2)) && echo b a || echo a b); do
      if [[ $arm == a ]]; then own=("${a[@]}"); else own=("${b[@]}"); fi
      peer_result "$arm" $trial "{\"ops_per_sec\":$(long_run $trial "${own[@]}" 2>"$work/errors")}"
    done
  done
  rocksbench report "$work/peer" --format json 2>/dev/null |
    jq -r "$formats"'.cells[1] | if .ratio_low then interval else .ratio | fixed(3) end'
}

gain() {
  local peer=
  report=$(keep tune tune --budget "$budget") folder=$results/$check-$name-tune
  [[ $repeats == 0 || $(jq .recommendation <<<"$report") == null ]] || peer=$(in_db_bench)
  jq -r --arg name "$name" --arg peer "$peer" "$formats"'"| \($name) | \(.seconds.total | round) | \(
    .tuning.outcome) | \(.tuning.confirmation | interval) | \($peer) | \(.tuning.arm) |"' <<<"$report"
}

# The grid's best is flattered by its luck, which counts against tune.
against_grid() {
  local start=$SECONDS cells seconds
  cells=$(keep grid run "${grid[@]/#/--vary=}" --trials "${GRID_TRIALS:-10}" | jq -c .cells)
  seconds=$((SECONDS - start))
  keep tune tune "${grid[@]/#/--search=}" --budget $((seconds / 5)) |
    jq -r --arg name "$name" --arg seconds $seconds --slurpfile cells <(echo "$cells") "$formats"'
      $cells[0] as $cells | (.recommendation.flags // {} | del(.cache_size)) as $flags |
      ($cells | map(select(.space_bytes <= 1.25 * $cells[0].space_bytes)) | max_by(.ratio)) as $best |
      ($cells[0].arm | split(" ") | map(split("=")[0] as $flag |
        if $flags[$flag] then "\($flag)=\($flags[$flag])" else . end) | join(" ")) as $arm |
      "| \($name) | \($seconds) | \($best.ratio | fixed(3)) | \(.seconds.total | round) | \(
        $cells[] | select(.arm == $arm).ratio | fixed(3)) | \(.tuning.outcome): \(.tuning.arm) |"'
}

case $check in
  defaults | quick) echo "| Workload | Seconds | Outcome | Gain | In db_bench | Changes |" ;;
  grid) echo "| Workload | Grid's seconds | Its best | Tune's seconds | Tune's choice, in the grid | Changes |" ;;
  *) echo "the checks are defaults, quick and grid" >&2 && exit 2 ;;
esac
echo "|---|---|---|---|---|---|"
mkdir -p "$results"
for name in "${chosen[@]}"; do
  read -r step rest <<<"${workloads[$name]}"
  read -ra flags <<<"$rest"
  write_study >"$work/study.toml"
  if [[ $check == grid ]]; then against_grid; else gain; fi
done
