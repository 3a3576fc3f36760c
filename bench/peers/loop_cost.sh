#!/usr/bin/env bash
# What the driver and db_bench add to each operation, over a bare loop, while timing every one.
# The database is empty and the memtable a vector, so that RocksDB's own cost is small and steady.
# Usage: loop_cost.sh [ROUNDS]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
rounds=${1:-21}
cpu=$(taskset -cp $$ | grep -oE '[0-9]+$')

# The three load the system's RocksDB, and run in rotation on one CPU. Noise only ever adds time, so the lower quartile counts.
row() {
  local name=$1 distribution=$2 program round
  shift 2
  local programs=(rocksbench-bare-loop rocksbench-driver db_bench)
  [[ $1 == --benchmarks=mixed ]] && unset 'programs[2]'
  rm -f "$work"/*.rates
  for ((round = 0; round < rounds; ++round)); do
    for program in "${programs[@]}"; do
      local own=()
      [[ $program == rocksbench-driver ]] && own=(--key_distribution="$distribution")
      rm -rf "$work/db"
      taskset -c "$cpu" "$program" --db="$work/db" --histogram=1 --num=200000 "$@" "${own[@]}" 2>/dev/null |
        rate >>"$work/$program.rates"
    done
  done
  for program in "${programs[@]}"; do
    jq -s 'map(1e9 / .) | sort | .[length / 4 | floor]' "$work/$program.rates"
  done | jq -rs --arg name "$name" "$formats"'
    "| \($name) | \(.[0] | round) | \(.[1] - .[0] | round) | \(if .[2] then .[2] - .[0] | round else "" end) |"'
}

echo "| Operation | Bare loop, ns | The driver adds | db_bench adds |"
echo "|---|---|---|---|"
row Get uniform --benchmarks=readrandom
row "Get, Zipfian keys in the driver" zipfian --benchmarks=readrandom
row "MultiGet of 10, for each key" uniform --benchmarks=multireadrandom --batch_size=10 --multiread_batched=1
row Seek uniform --benchmarks=seekrandom
row Put uniform --benchmarks=fillrandom --disable_wal=1 --value_size=8 --memtablerep=vector \
  --allow_concurrent_memtable_write=0
# db_bench has no mixed. With Puts the memtable is a skip list, whose cost is larger and less steady.
row "mixed: Get and Seek" uniform --benchmarks=mixed --mix=get=90:scan=10 --scan_length=0
row "mixed: Get, Put and Seek" uniform --benchmarks=mixed --mix=get=70:put=20:scan=10 --scan_length=0 \
  --disable_wal=1 --value_size=8

# On real data, where db_bench times nothing.
echo
flags=(--db="$work/cached" --num=20000 --cache_size=67108864)
"$driver" "${flags[@]}" --benchmarks=fillseq,compact >/dev/null
for ((round = 0; round < rounds; ++round)); do
  for program in "$driver" "$db_bench"; do
    taskset -c "$cpu" "$program" "${flags[@]}" --use_existing_db --benchmarks=readseq,readrandom --reads=200000 2>/dev/null | rate
  done | jq -s '.[0] / .[1]'
done | jq -rs "$formats"' sort | "Cached Gets, the driver over db_bench: median \(.[length / 2 | floor] | fixed(3)), quartiles \(.[length / 4 | floor] | fixed(3)) and \(.[length * 3 / 4 | floor] | fixed(3))"'
