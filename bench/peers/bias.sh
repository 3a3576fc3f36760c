#!/usr/bin/env bash
# Whether taking turns changes the answer: large real differences, measured in turns and whole.
# Usage: bias.sh [SECONDS_FOR_EACH_SCHEDULE]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${1:-45}

compare() {
  local name=$1 schedule
  shift
  for schedule in auto whole; do
    measure run "$@" --schedule $schedule --budget "$budget" --precision 0 |
      jq -r --arg name "$name" "$formats"'
        def both(figure; places): [.cells[] | figure // "-" | if type == "number" then fixed(places) else . end | tostring] | join(", ");
        "| \($name) | \(.cells[1].schedule) | \(.cells[1] | interval) | \(both(.ops_per_sec / 1000; 0)) | \(both(.w_amp; 2)) | \(both(.job_seconds; 2)) | \(both(.stall_seconds; 2)) |"'
  done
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
