# shellcheck shell=bash
# What the scripts in this folder share. They need a release build, db_bench (rocksdb-tools) and jq.
set -euo pipefail
PATH=${BIN:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../../build/bin" && pwd)}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The rate on the last result line of db_bench's output.
rate() { grep -oE '[0-9]+ ops/sec' <(grep -E '^[a-z]+ +:') | tail -1 | cut -d' ' -f1; }

# Runs `rocksbench COMMAND ...` into a fresh folder and prints its report as JSON.
measure() {
  rocksbench "$@" --out "$(mktemp -d -p "$work")" --format json 2>"$work/errors" ||
    { cat "$work/errors" >&2 && false; }
}

# For jq.
# shellcheck disable=SC2016,SC2034
formats='
  def fixed(places): pow(10; places) as $scale | . * $scale | round / $scale;
  def width: (.ratio_high / .ratio_low | log) / 2 * 100;
  def interval: "\(.ratio | fixed(3)) (\(.ratio_low | fixed(3)) to \(.ratio_high | fixed(3)))";'
