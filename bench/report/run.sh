#!/usr/bin/env bash
# Times `rocksbench report` in each format, on folders made from copies of one real result.
#   bench/report/run.sh
# BIN is the folder of rocksbench and rocksbench-driver.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
bin=${BIN:-$root/build/bin}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$bin/rocksbench-driver" --db="$work/db" --json="$work/records" --num=100000 --duration=2 \
  --write_buffer_size=1MiB --benchmarks=fillseq,readwhilewriting >/dev/null

make_folder() { # STEPS ARMS TRIALS
  local name
  mkdir -p "$work/run"
  for name in plan.json details.jsonl results.jsonl; do
    jq -cs --arg file "$name" --argjson steps "$1" --argjson arms "$2" --argjson trials "$3" '
      def last_of($type): map(select(.type == $type)) | last;
      def cells: {step: "step\(range($steps))", arm: "arm\(range($arms))", schema: 1};
      last_of("result") as $result | last_of("context") as $context
      | map(select(.type == "interval")) as $intervals
      | if $file == "plan.json" then
          {schema: 1, type: "plan", plan_id: "bench", machine: $context.machine,
           steps: ["step\(range($steps))"], arms: [{name: "arm\(range($arms))"}]}
        elif $file == "details.jsonl" then
          cells + {type: "detail", $context, $intervals}
        else
          [cells + {trial: range($trials)}] | to_entries[] | .key as $index | .value
          + {type: "measurement", host: "host", schedule: "turns", wall_seconds: 2,
             result: ($result | .ops_per_sec *= 1 + 0.02 * ($index | sin))}
        end' "$work/records" >"$work/run/$name"
  done
}

printf '%8s %6s %5s %-9s %8s %9s\n' results steps arms format seconds 'peak MiB'
for shape in '10 10 10' '10 10 100' '100 20 5' '10 10 1000'; do
  read -r steps arms trials <<<"$shape"
  make_folder "$steps" "$arms" "$trials"
  for format in text markdown csv json html; do
    /usr/bin/time -f '%e %M' -o "$work/cost" \
      "$bin/rocksbench" report "$work/run" --format "$format" >/dev/null 2>"$work/errors" ||
      { cat "$work/errors" >&2 && exit 1; }
    read -r seconds peak <"$work/cost"
    printf '%8d %6d %5d %-9s %8s %9d\n' $((steps * arms * trials)) "$steps" "$arms" "$format" \
      "$seconds" $((peak / 1024))
  done
done
