#!/usr/bin/env bash
# Whether taking turns changes the answer: real differences, measured in turns and whole.
# The schedules alternate every four trials, so that the machine's drift reaches both.
# Usage: bias.sh [SECONDS_FOR_EACH_COMPARISON [COMPARISON]...]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${1:-60}

small_tree="--set num=300k --set writes=200k --set write_buffer_size=2MiB
  --set target_file_size_base=2MiB --set max_bytes_for_level_base=8MiB"
# Short trials, since they resolve more in the same time when each runs whole.
short_reads="--set num=100k --set duration=0.1"
declare -A comparisons=(
  [index]="--steps readrandom --vary cache_index_and_filter_blocks=0,1 $short_reads"
  [contention]="--steps readrandom --vary cache_type=lru_cache,fixed_hyper_clock_cache --set threads=2
    --set cache_index_and_filter_blocks=1 --set cache_numshardbits=0 $short_reads"
  [codec]="--steps overwrite --vary min_level_to_compress=0,3 $small_tree"
  [stalls]="--steps overwrite --vary max_background_jobs=2,8 $small_tree --set writes=100k
    --set level0_slowdown_writes_trigger=6 --set level0_stop_writes_trigger=9"
)
chosen=("${@:2}")
((${#chosen[@]} > 0)) || chosen=(index contention codec stalls)

echo "| Comparison | In turns | Whole | The first over the second |"
echo "|---|---|---|---|"
for name in "${chosen[@]}"; do
  rm -rf "${work:?}"/*
  for ((start = SECONDS, trials = 4; SECONDS - start < budget; trials += 4)); do
    for schedule in auto whole; do
      # shellcheck disable=SC2086
      rocksbench run --regime settled ${comparisons[$name]} --schedule $schedule --trials $trials --resume \
        --out "$work/$schedule" --keep-db --db-dir "$work" --format json >"$work/$schedule.json" 2>/dev/null
    done
  done
  jq -rs --arg name "$name" "$formats"' map(.cells[1]) as [$turns, $whole] |
    ($turns.ratio / $whole.ratio) as $ratio | ([$turns, $whole | width / 100 | . * .] | add | sqrt | exp) as $margin |
    "| `\($name)` | \($turns | interval) | \($whole | interval) | \({$ratio, ratio_low: ($ratio / $margin), ratio_high: ($ratio * $margin)} | interval) |"' \
    "$work/auto.json" "$work/whole.json"
done
