# shellcheck shell=bash
# What the scripts in this folder share. They need a release build of rocksbench, and jq. They measure
# the default release, so DB_BENCH must name a db_bench of the same build, and DRIVER its driver.
set -euo pipefail
PATH=${BIN:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../../build/bin" && pwd)}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# shellcheck disable=SC2034
db_bench=${DB_BENCH:-db_bench} driver=${DRIVER:-rocksbench-driver}

# The quick study's flags, as db_bench takes them.
# shellcheck disable=SC2034
quick=(--num=1000000 --key_size=20 --value_size=400 --block_size=8192 --bloom_bits=10
  --compression_type=lz4 --write_buffer_size=16777216 --target_file_size_base=16777216
  --max_bytes_for_level_base=67108864 --max_bytes_for_level_multiplier=8 --cache_size=1073741824)

# The rate on the last result line of db_bench's output.
rate() { grep -oE '[0-9]+ ops/sec' <(grep -E '^[a-z]+ +:') | tail -1 | cut -d' ' -f1; }

# Runs `rocksbench COMMAND ...` into a fresh folder and prints its report as JSON.
measure() {
  rocksbench "$@" --out "$(mktemp -d -p "$work")" --format json 2>"$work/errors" ||
    { cat "$work/errors" >&2 && false; }
}

# Makes a result folder for arms a and b, so that db_bench's figures get the same statistics.
peer_folder() {
  rm -rf "$work/peer"
  mkdir "$work/peer"
  echo '{"schema":1,"type":"plan","steps":["peer"],"conditions":[{"name":""}],"arms":[{"name":"a"},{"name":"b"}]}' \
    >"$work/peer/plan.json"
}

# Takes the arm, the trial and the result as JSON.
peer_result() {
  printf '{"schema":1,"type":"measurement","step":"peer","arm":"%s","trial":%d,"result":%s}\n' "$@" \
    >>"$work/peer/results.jsonl"
}

# For jq.
# shellcheck disable=SC2016,SC2034
formats='
  def fixed(places): pow(10; places) as $scale | . * $scale | round / $scale;
  def width: (.ratio_high / .ratio_low | log) / 2 * 100;
  def interval: if .ratio_low then "\(.ratio | fixed(3)) (\(.ratio_low | fixed(3)) to \(.ratio_high | fixed(3)))" else "" end;'
