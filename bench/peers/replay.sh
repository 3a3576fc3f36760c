#!/usr/bin/env bash
# The driver's replay beside db_bench's, at full speed, on a trace and on one a tenth as long: the
# whole process's time and its peak memory. It needs GNU time, and takes about 3 minutes.
# Usage: replay.sh [CALLS] [ROUNDS]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
calls=${1:-10000000} rounds=${2:-3}
# Little data and small memtables, so that RocksDB's own memory is the same for any trace.
# db_bench can replay only on a database with several column families.
flags=(--num=20000 --num_column_families=2 --cache_size=8388608 --write_buffer_size=1048576 --compression_type=lz4 --bloom_bits=10)

# Runs a program on a fresh copy of the database.
on_copy() {
  rm -rf "$work/copy"
  cp -r "$work/db" "$work/copy"
  "$@" "${flags[@]}" --db="$work/copy" --use_existing_db >"$work/output" 2>&1 ||
    { cat "$work/output" >&2 && false; }
}

"$db_bench" "${flags[@]}" --db="$work/db" --benchmarks=fillseq,compact >/dev/null 2>&1
echo "| Calls | Program | Seconds, median | Peak memory, MiB |"
echo "|---|---|---|---|"
for count in $((calls / 10)) "$calls"; do
  on_copy "$db_bench" --benchmarks=readrandomwriterandom --readwritepercent=90 --reads="$count" \
    --writes="$count" --trace_file="$work/trace"
  rm -f "$work"/*.times
  for ((round = 0; round < rounds; ++round)); do
    for name in db_bench driver; do
      on_copy env time -a -o "$work/$name.times" -f '[%e,%M]' "${!name}" --benchmarks=replay \
        --trace_file="$work/trace" --trace_replay_fast_forward=1000000000
      # db_bench exits with 0 when its replay fails.
      if grep 'Replay failed' "$work/output" >&2; then exit 1; fi
    done
  done
  for name in db_bench driver; do
    jq -rs --arg row "$count | $name" \
      '"| \($row) | \(map(.[0]) | sort | .[length / 2 | floor]) | \(map(.[1]) | max / 1024 | round) |"' \
      "$work/$name.times"
  done
done
