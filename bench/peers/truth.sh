#!/usr/bin/env bash
# Sets the default run beside plain, long db_bench runs of the same arms. Those are repeated in
# alternating order, so that the truth has an interval too.
# Usage: truth.sh [CASE]...   BUDGET is rocksbench's, and REPEATS the pairs of db_bench runs.
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
budget=${BUDGET:-3m} repeats=${REPEATS:-4}

# The same tree at a quarter of the size, which turns over four times as often.
small="num=250000 write_buffer_size=4194304 target_file_size_base=4194304 max_bytes_for_level_base=16777216"
# Each has the step, the flag and its two values, db_bench's seconds (five turnovers, or four
# cycles), and further flags.
declare -A cases=(
  [l0-trigger]="fwdrangewhilewriting level0_file_num_compaction_trigger 2 16 122 benchmark_write_rate_limit=8388608"
  [zstd]="overwrite compression_type lz4 zstd 50"
  [bloom]="readrandom bloom_bits 0 10 -"
  [universal]="overwrite compaction_style 0 1 15 $small num_column_families=3"
  [l0-trigger-small]="fwdrangewhilewriting level0_file_num_compaction_trigger 2 16 31 $small benchmark_write_rate_limit=8388608"
  [zstd-small]="overwrite compression_type lz4 zstd 12 $small"
  [bloom-small]="readrandom bloom_bits 0 10 - $small"
  [memtable]="overwrite write_buffer_size 2097152 8388608 8 $small"
  [level-base]="overwrite max_bytes_for_level_base 4194304 33554432 8 $small"
  [jobs]="overwrite max_background_jobs 2 8 10 $small compression_type=zstd"
  [codec]="overwrite compression_type snappy none 8 $small"
  [small-cache]="readwhilewriting cache_size 134217728 16777216 9 $small benchmark_write_rate_limit=8388608"
  [skewed-reads]="readwhilewriting bloom_bits 0 10 9 $small benchmark_write_rate_limit=8388608 read_random_exp_range=5"
)
chosen=("$@")
((${#chosen[@]} > 0)) || mapfile -t chosen < <(printf '%s\n' "${!cases[@]}" | sort)

# The value that the last of these flags gives.
last() { printf '%s\n' "${@:2}" | sed -n "s/^--$1=//p" | tail -1; }

# From the LOG's second half, since RocksDB's statistics would slow the writer. rocksbench counts an
# entry as its key, its value and the 16 bytes that a write batch adds.
# shellcheck disable=SC2016
late_w_amp='
  [.jobs[] | select(.write_bytes)] as $jobs | [$jobs[] | select(.kind == "flush")] as $flushes |
  $flushes[$flushes | length / 2 | floor].line as $half |
  ([$jobs[] | select(.line > $half).write_bytes] | add) /
  ([$flushes[] | select(.line > $half).keys_in] | add) / 436'

# Loads and ages a tree with db_bench, runs the step on it, and prints the result as JSON.
long_run() {
  local step=$1 seconds=$2 seed=$(($3 * 1000 + 1000)) run=("$db_bench" "${quick[@]}" "${@:4}" --db="$work/db")
  local unpaced=(--benchmark_write_rate_limit=0) ops stride list
  "${run[@]}" "${unpaced[@]}" --benchmarks=fillseq --disable_wal >/dev/null
  run+=(--use_existing_db)
  [[ $step == overwrite ]] ||
    "${run[@]}" "${unpaced[@]}" --seed=$((seed + 500)) --benchmarks=overwrite,overwrite,overwrite >/dev/null
  run+=(--seed="$seed")
  case $step in
    overwrite) ops=$("${run[@]}" --benchmarks=overwrite,overwrite --duration=$((seconds / 2)) | rate) ;;
    readrandom)
      # At seven places over three cycles. The first pass at each outlasts the compactions, and warms.
      stride=$(($(last write_buffer_size "${run[@]}") * 4 * 3 / 7 / 450))
      list=$(printf 'overwrite,readrandom,readrandom,%.0s' {1..7})
      ops=$("${run[@]}" --benchmarks="$list" --writes=$stride |
        awk '$1 == "readrandom" && ++n % 2 == 0 { sum += $5 } END { print sum / 7 }')
      ;;
    *)
      [[ $step == fwdrange* ]] && step=seekrandomwhilewriting run+=(--seek_nexts=10)
      ops=$("${run[@]}" --benchmarks="readseq,readseq,readseq,$step" --duration="$seconds" | rate)
      ;;
  esac
  if [[ $step == overwrite ]]; then
    rocksbench parse "$work/db/LOG" | jq -c "{ops_per_sec: $ops, lsm: {w_amp: ($late_w_amp)}}"
  else
    echo "{\"ops_per_sec\":$ops}"
  fi
}

echo "| Case | Seconds | Throughput | In db_bench | Write amplification | In db_bench | db_bench's seconds |"
echo "|---|---|---|---|---|---|---|"
for name in "${chosen[@]}"; do
  read -r step flag first second seconds rest <<<"${cases[$name]}"
  read -ra flags <<<"$rest"
  declare -A value=([a]=$first [b]=$second)
  rm -rf "$work/ours"
  start=$SECONDS
  # shellcheck disable=SC2046
  rocksbench run --steps "$step" $(printf ' --set %s' seed=0 "${flags[@]}") --vary "$flag=$first,$second" \
    --budget "$budget" --out "$work/ours" >/dev/null 2>"$work/errors" || { cat "$work/errors" >&2 && false; }
  ours=$((SECONDS - start)) start=$SECONDS
  peer_folder
  for ((trial = 0; trial < repeats; ++trial)); do
    for arm in $( ((trial % 2)) && echo b a || echo a b); do
      peer_result "$arm" $trial "$(long_run "$step" "$seconds" $trial "${flags[@]/#/--}" "--$flag=${value[$arm]}" 2>/dev/null)"
    done
  done
  for metric in ops_per_sec w_amp; do
    for folder in ours peer; do rocksbench report "$work/$folder" --metric $metric --format json 2>/dev/null; done
  done | jq -rs --arg head "| \`$name\` | $ours" --arg tail "$((SECONDS - start)) |" "$formats"'
    [$head, (.[].cells[1] | interval + if .steady == false then " not steady" else "" end), $tail] | join(" | ")'
done
