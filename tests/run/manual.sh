#!/usr/bin/env bash
# Makes the files that the manual's examples name in the current folder, and runs each line of
# COMMANDS among them. What would measure becomes a dry run, or is cut to a small size.
# Usage: manual.sh BIN_FOLDER COMMANDS
set -Eeuo pipefail
export PATH=$1:$PATH HOME=$PWD ROCKSBENCH_HOME=$PWD/home TMPDIR=$PWD COMMIT=abc
tiny=(--regime settled --steps readrandom --vary "bloom_bits=0,10" --set num=1000 --set duration=0.01
  --set warmup=0.001)

make_files() {
  mkdir -p data/tmp old rocksdb
  # It stalls, and has the column family that the examples name.
  rocksbench-driver --db=data/db --benchmarks=fillrandom,stats --num=20000 --write_buffer_size=65536 \
    --num_column_families=2 --level0_file_num_compaction_trigger=2 --level0_slowdown_writes_trigger=2 >before.txt
  cp before.txt after.txt
  cp before.txt run-1.txt
  cp data/db/LOG LOG
  gzip <LOG >old/LOG.gz
  ln -s data/db checkpoint
  db_bench --db=traced --benchmarks=readrandomwriterandom --num=100 --trace_file=app.trace
  ln -s "$(command -v db_bench)" db_bench.main
  ln -s "$(command -v db_bench)" db_bench.patched
  for out in results nights/1 nights/2 nights/3; do rocksbench run "${tiny[@]}" --trials 2 --out $out; done
  for shard in 1 2; do rocksbench run "${tiny[@]}" --trials 4 --shard $shard/2 --out out/shard-$shard; done
  rocksbench tune --print-space >space.toml
  for release in 8.5.3 11.8.1 base patched pinned nightly; do
    mkdir -p home/releases/$release
    echo "{\"schema\":1,\"type\":\"release\",\"driver\":\"$1/rocksbench-driver\"}" >home/releases/$release/release.json
  done
  git -C rocksdb init -b main
  for tag in v8.0.0 v8.9.1 later; do
    git -C rocksdb -c user.name=test -c user.email=test@example.invalid commit --allow-empty -m $tag
    git -C rocksdb tag $tag
  done
}

# shellcheck disable=SC2317
rocksbench-driver-small() { rocksbench-driver "$@" --num=2000 --duration=0.02; }

# shellcheck disable=SC2317
rocksbench-dry() {
  case "$1 ${2:-}" in
    run\ * | tune\ * | capacity\ * | bisect\ * | calibrate\ *) rocksbench "$1" --dry-run "${@:2}" ;;
    # These compile, and have tests of their own.
    releases\ add | releases\ refresh | releases\ remove) ;;
    # Noise decides whether a gate is met.
    *) rocksbench "$@" || [[ $? == 3 && $* == *--fail-on* ]] ;;
  esac
}

trap 'tail output >&2' ERR
make_files "$1" >output 2>&1
trap - ERR
tried=0
while IFS= read -r -u 3 command; do
  line=$(sed -E "s#(build/bin/)?rocksbench #rocksbench-dry #; s#(build/bin/)?rocksbench-driver #rocksbench-driver-small #
    s#/data/#$PWD/data/#g; s#cf\.users\.#cf.default.#" <<<"$command")
  (eval "$line") >output 2>errors </dev/null || { echo "$command" && tail -n 3 errors; } >&2
  tried=$((tried + 1))
done 3<"$2"
echo "tried $tried commands"
