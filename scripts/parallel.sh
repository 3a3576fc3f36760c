#!/usr/bin/env bash
# Runs one shard of a study in each place with GNU parallel, and reports on them all.
set -euo pipefail

if (($# < 3)) || [[ $1 != cpus && $1 != hosts ]] || [[ ! ${2// /} ]]; then
  cat >&2 <<'END'
Usage: parallel.sh cpus  "0-7 8-15"   OUT [arguments of rocksbench run]...
       parallel.sh hosts "alpha beta" OUT [arguments of rocksbench run]...
Hosts must share the current folder. DB_DIR names a folder on local storage for the databases.
END
  exit 2
fi
kind=$1 out=$3
read -ra places <<<"$2"
shift 3
rocksbench=${ROCKSBENCH:-rocksbench}
shards=${#places[@]}

where=(--jobs "$shards")
if [[ $kind == hosts ]]; then
  where=(--jobs 1 --workdir "$PWD" --sshlogin "$(IFS=, && echo "${places[*]}")")
fi

folders=() jobs=()
for ((shard = 1; shard <= shards; ++shard)); do
  folders+=("$out/shard-$shard")
  job=("$rocksbench" run "$@" --shard "$shard/$shards" --out "${folders[-1]}")
  [[ ! ${DB_DIR-} ]] || job+=(--db-dir "$DB_DIR/shard-$shard")
  [[ $kind == hosts ]] || job=(taskset --cpu-list "${places[shard - 1]}" "${job[@]}")
  jobs+=("${job[*]@Q} >/dev/null")
done

# Whole commands on standard input keep parallel from reading braces in the arguments.
if ! printf '%s\0' "${jobs[@]}" | parallel --null --line-buffer --tagstring 'shard {#}:' "${where[@]}"; then
  echo "A shard failed. Mend the cause, and repeat the command with --resume." >&2
  exit 1
fi
"$rocksbench" report "${folders[@]}" --format html >"$out/report.html" 2>/dev/null
exec "$rocksbench" report "${folders[@]}"
