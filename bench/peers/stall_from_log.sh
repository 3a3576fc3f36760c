#!/usr/bin/env bash
# Makes db_bench stall on low L0 limits, then shows what `report` says of its LOG and what
# `run --from-log` measures. It takes about 2 minutes.
# Usage: stall_from_log.sh [SECONDS_OF_DB_BENCH] [BUDGET] [MEMTABLE_BYTES]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
seconds=${1:-15} budget=${2:-100s} memtable=${3:-2097152}

"$db_bench" --db="$work/db" --benchmarks=fillrandom --duration="$seconds" --num=$((memtable / 10)) \
  --key_size=20 --value_size=400 --compression_type=lz4 --write_buffer_size="$memtable" \
  --target_file_size_base="$memtable" --max_bytes_for_level_base=$((4 * memtable)) \
  --max_write_buffer_number=4 --level0_slowdown_writes_trigger=5 --level0_stop_writes_trigger=8 \
  --stats_dump_period_sec=$((seconds / 3 + 1)) 2>/dev/null | grep '^fillrandom'
rocksbench report "$work/db/LOG" | sed -n '/^== Answer/,$p'
echo
rocksbench run --from-log "$work/db/LOG" --budget "$budget" --out "$work/out"
