#!/usr/bin/env bash
# Whether taking turns changes the answer: large real differences, measured in turns and whole.
# The schedules alternate trial by trial, so that the machine's drift reaches both.
# Usage: bias.sh [SECONDS_FOR_EACH_COMPARISON]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${1:-60}

compare() {
  local name=$1 start=$SECONDS schedule trials
  shift
  rm -rf "${work:?}"/*
  for ((trials = 1; SECONDS - start < budget; ++trials)); do
    for schedule in auto whole; do
      rocksbench run "$@" --schedule $schedule --trials $trials --resume --out "$work/$schedule" \
        --keep-db --db-dir "$work" --format json >"$work/$schedule.json" 2>/dev/null
    done
  done
  jq -r --arg name "$name" "$formats"'
    def both(figure): [.cells[] | figure] | join(", ");
    def rounded: if . then fixed(2) | tostring else "-" end;
    "| \($name) | \(.cells[1].schedule) | \(.cells[1] | interval) | \(both("\(.value / 1000 | round)±\(.value_half_width / 1000 | round)")) | \(both(.w_amp | rounded)) | \(both(.job_seconds | rounded)) | \(both(.stall_seconds | rounded)) |"' \
    "$work/auto.json" "$work/whole.json"
}

small_tree=(--set num=300k --set writes=200k --set write_buffer_size=2MiB
  --set target_file_size_base=2MiB --set max_bytes_for_level_base=8MiB)
echo "| Comparison | Schedule | Ratio (95% interval) | k ops/s | w-amp | Job seconds | Stall seconds |"
echo "|---|---|---|---|---|---|---|"
compare "\`readrandom\`, \`cache_index_and_filter_blocks\` 0 and 1" \
  --steps readrandom --vary cache_index_and_filter_blocks=0,1
compare "\`readwhilewriting\`, the same" \
  --steps readwhilewriting --vary cache_index_and_filter_blocks=0,1
compare "\`overwrite\`, \`min_level_to_compress\` 0 and 3" \
  --steps overwrite --vary min_level_to_compress=0,3 "${small_tree[@]}"
compare "\`overwrite\` that stalls, \`max_background_jobs\` 2 and 8" \
  --steps overwrite --vary max_background_jobs=2,8 "${small_tree[@]}" --set writes=100k \
  --set level0_slowdown_writes_trigger=6 --set level0_stop_writes_trigger=9
