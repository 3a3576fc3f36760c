#!/usr/bin/env bash
# Of the commands that db_bench runs, prints the share that the driver runs too, and why it does
# not run the others.
#
#   bench/peers/commands.sh COMMANDS.tsv DB_BENCH DRIVER
#
# The file has a heading line, and each command's flags in its last column. Every command runs on
# 2,000 keys in a scratch folder, after a fillseq and a flush where it needs a database. Commands
# that name folders or files of their own are passed over. LIMIT is the seconds for each (120).
set -euo pipefail
if [[ $# != 3 || ! -r $1 ]]; then
  echo "usage: $0 COMMANDS.tsv DB_BENCH DRIVER" >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# runs PROGRAM FLAG...
runs() {
  local command=(timeout "${LIMIT:-120}" "$@" --db="$work/db" --num=2000 --reads=200)
  rm -rf "$work/db"
  if [[ "$*" =~ -(use_existing_db|readonly)(=1|=true)?( |$) ]]; then
    "${command[@]}" --benchmarks=fillseq,flush --use_existing_db=0 --readonly=0 || return
  fi
  "${command[@]}"
} </dev/null >/dev/null 2>"$work/errors"

both=0 theirs=0
while IFS= read -r line; do
  # xargs takes the quotes off as a shell would, but expands nothing.
  mapfile -t flags < <(xargs -r printf '%s\n' <<<"${line##*$'\t'}")
  [[ ${#flags[@]} == 0 || "${flags[*]}" =~ -[a-z_]*(_dir|_path|_file)[=\ ] ]] && continue
  runs "$2" "${flags[@]}" || continue
  theirs=$((theirs + 1))
  if runs "$3" "${flags[@]}"; then
    both=$((both + 1))
  else
    printf '%s\n    %s\n' "${flags[*]}" "$(tail -n 1 "$work/errors")"
  fi
done < <(tail -n +2 "$1")

if ((theirs == 0)); then
  echo "$2 ran none of the commands" >&2
  exit 1
fi
echo "The driver runs $both of the $theirs commands that db_bench runs: $((100 * both / theirs))%."
