#!/usr/bin/env bash
# Runs the x3 study from the command line of the original x3.sh. `rocksbench studies x3` prints the
# steps and tables.
set -euo pipefail

usage="usage: x3.sh threads v4v5 seconds hardware keys_mem keys_io workload... [--option...]
       x3.sh 24 no 3600 c40r256bc180 40000000 4000000000 byrx iobuf iodir

hardware   auto, or cNrM or cNrMbcK: N cores, M GiB of memory, K GiB of block cache
workload   byrx and byos load keys_mem keys; iobuf, iodir and iodir_* load keys_io
--option   goes to 'rocksbench run', such as --resume or --profile

DB_DIR     where databases go; by default, the result folder
RELEASES   those to compare; by default, all that 'rocksbench releases' lists
TRIALS     1 by default
USE_BEST_CACHE=true  gives each release the newest block cache that it has
DRY_RUN=1  prints the steps with the time, disk and memory that they need

Results go to res.<workload>/, with a summary.tsv."

refuse() {
  echo "x3.sh: $1" >&2
  exit 2
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  echo "$usage"
  exit
fi
[[ ${7:--} != -* ]] || refuse "give six values and at least one workload."$'\n'"$usage"
[[ $2 == no ]] ||
  refuse "v4v5 must be 'no': RocksDB 4 and 5 are not supported. The oldest supported release is 6.29."
[[ $1 =~ ^[1-9][0-9]*$ ]] || refuse "threads must be a whole number above 0, not '$1'."
[[ $3 =~ ^[1-9][0-9]*$ ]] || refuse "seconds must be a whole number above 0, not '$3'."

# The rocksbench of this checkout or installation comes before any other.
here=$(dirname "$(readlink -f "$0")")
case $here in
  */share/rocksbench/scripts) PATH=$here/../../../bin:$PATH ;;
  *) PATH=$here/../build/bin:$PATH ;;
esac
command -v rocksbench >/dev/null ||
  refuse "rocksbench is neither on PATH nor in build/bin. scripts/quickstart.sh builds it."

run=(rocksbench run x3 --set "clients=$1" --set "seconds=$3" --preset "hardware=$4"
  --set "keys_mem=$5" --set "keys_io=$6")
shift 6
workloads=()
while [[ ${1:--} != -* ]]; do
  workloads+=("$1")
  shift
done
[[ " $* " != *" --dry-run "* ]] || refuse "use DRY_RUN=1 in place of --dry-run."
case ${USE_BEST_CACHE:-false} in
  true) run+=(--set cache_type=newest) ;;
  false) ;;
  *) refuse "USE_BEST_CACHE must be 'true' or 'false', not '$USE_BEST_CACHE'." ;;
esac
run+=("$@")
[[ -z ${DB_DIR:-} ]] || run+=(--db-dir "$DB_DIR")
[[ -z ${TRIALS:-} ]] || run+=(--trials "$TRIALS")
read -ra releases <<<"${RELEASES:-}"
for release in "${releases[@]}"; do run+=(--release "${release%,}"); done

# A mistake in the last workload must not wait for the first to end.
for workload in "${workloads[@]}"; do
  plan=$("${run[@]}" --preset "workload=$workload" --dry-run)
  [[ ${DRY_RUN:-0} == 0 ]] || printf '== %s ==\n%s\n\n' "$workload" "$plan"
done
[[ ${DRY_RUN:-0} == 0 ]] || exit 0

if [[ -d /sys/devices/system/node/node1 ]]; then
  if numactl --interleave=all true; then
    run=(numactl --interleave=all "${run[@]}")
  else
    echo "x3.sh: running without NUMA interleaving, which needs numactl." >&2
  fi
fi

status=0
for workload in "${workloads[@]}"; do
  out=res.$workload
  "${run[@]}" --preset "workload=$workload" --out "$out" || status=$?
  # Failed measurements (1) and --fail-on (3) still leave results.
  [[ $status == [013] && -f $out/plan.json ]] || exit "$status"
  rocksbench report "$out" --format tsv --table summary >"$out/summary.tsv"
done
exit "$status"
