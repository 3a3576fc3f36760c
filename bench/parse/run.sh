#!/usr/bin/env bash
# Measures how fast `rocksbench parse` reads each kind of file, and its peak memory.
#   bench/parse/run.sh [--full]
# Reports stop at 300 MB unless --full is given. It needs 3.3 GB in TMPDIR, and leaves nothing there.
# BIN is the folder of rocksbench and rocksbench-driver.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
bin=${BIN:-$root/build/bin}
case ${1:-} in
  "") report_copies=(1 10) ;;
  --full) report_copies=(1 10 100) ;;
  *) echo "usage: $0 [--full]" >&2 && exit 2 ;;
esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

repeat() { # FILE TIMES
  local copy
  for ((copy = 0; copy < $2; copy++)); do printf '%s\0' "$1"; done | xargs -0 cat
}

make_30mb() { # FILE NAME
  local size
  size=$(stat -c %s "$1")
  repeat "$1" $(((30000000 + size / 2) / size)) >"$work/$2"
}

# Sizes and speeds are those of the text, also where it is gzipped.
measure() { # NAME COPIES OPTIONS...
  local name=$1 copies=$2 options start seconds bytes
  shift 2
  bytes=$(($(stat -c %s "$work/${name%.gz}") * copies))
  repeat "$work/$name" "$copies" >"$work/input"
  for options; do
    start=$EPOCHREALTIME
    # shellcheck disable=SC2086 # The options are several words.
    /usr/bin/time -f %M -o "$work/peak" "$bin/rocksbench" parse "$work/input" $options >/dev/null
    seconds="$EPOCHREALTIME $start"
    echo "$bytes $seconds $(<"$work/peak")" | awk -v name="$name" -v options="$options" '{
      printf "| %s | %.0f | `%s` | %.0f | %.1f |\n", name, $1 / 1e6, options, $1 / 1e6 / ($2 - $3), $4 / 1024 }'
  done
  rm "$work/input"
}

# Tiny memtables and files make a LOG that is nearly all flushes, compactions and stalls.
"$bin/rocksbench-driver" --db="$work/db" --benchmarks=fillrandom,readrandom,stats --num=100000 \
  --write_buffer_size=131072 --target_file_size_base=131072 --max_bytes_for_level_base=524288 \
  --level0_slowdown_writes_trigger=5 --stats_dump_period_sec=1 --histogram --statistics \
  --stats_interval_seconds=1 --stats_per_interval=1 >"$work/output" 2>&1 ||
  { cat "$work/output" >&2 && exit 1; }
make_30mb "$work/db/LOG" LOG
gzip -k "$work/LOG"
make_30mb "$work/output" db_bench.txt
make_30mb "$root/tests/parse/data/summary.tsv" summary.tsv
awk 'BEGIN { print "secs_elapsed,interval_qps"; for (i = 1; i < 2074000; i++) print i "," 400000 + i % 977 }' \
  >"$work/report_file.csv"

echo "| File | MB | Options | MB/s | Peak MiB |"
echo "|---|--:|---|--:|--:|"
for copies in 1 10; do
  measure LOG $copies "--format jsonl" "--format csv --table jobs" "--format tsv --table levels" "--format json"
done
measure LOG 100 "--format jsonl" "--format csv --table jobs"
for name in LOG.gz db_bench.txt; do
  for copies in 1 10 100; do measure $name $copies "--format jsonl"; done
done
for name in summary.tsv report_file.csv; do
  for copies in "${report_copies[@]}"; do measure $name "$copies" "--format jsonl"; done
done
