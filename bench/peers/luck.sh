#!/usr/bin/env bash
# How often arms that differ only by luck are called different: in their trees or, given an added
# release, in where the page cache holds two copies of its code.
# Usage: luck.sh [RUNS [RELEASE_FOLDER]]
# shellcheck source=bench/peers/common.sh
source "$(dirname "$0")/common.sh"
runs=${1:-10}
export ROCKSBENCH_HOME=$work/home

row() {
  local name=$1 run
  shift
  for ((run = 1; run <= runs; ++run)); do
    measure run --regime settled "$@" --set duration=0.5 --set seed=$run
  done | jq -rs --arg name "$name" "$formats"' map(.cells[1]) |
    "| \($name) | \(map(select(.ratio_low > 1 or .ratio_high < 1)) | length) of \(length) | \(map(.ratio) | min | fixed(3)) to \(map(.ratio) | max | fixed(3)) | ±\(map(width) | add / length | fixed(1))% |"'
}

echo "| Arms differ in | Intervals that exclude 1 | Ratios | Mean interval |"
echo "|---|---|---|---|"
for load in filluniquerandom fillseq; do
  cat >"$work/study.toml" <<END
base = "compression"
steps = [{ benchmark = "$load", measure = false, disable_wal = true }, "readrandom"]
vary = { num = [300000, 300001] }
END
  row "Their trees, after \`$load\`" "$work/study.toml" --trials 5
done

[[ ${2:-} ]] || exit 0
mkdir -p "$ROCKSBENCH_HOME/releases"
for copy in a b; do cp -r "$2" "$ROCKSBENCH_HOME/releases/$copy"; done
for private in 0 1; do
  row "Their copy of the code, with \`private_code=$private\`" --steps readrandom --release a,b \
    --set num=200k --set private_code=$private --trials 10
done
