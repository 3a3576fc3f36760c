#!/usr/bin/env bash
# An example CI job: exits 3 when the candidate RocksDB is slower than the baseline in any step.
# It prints the report as Markdown, and leaves the user's release list alone.
set -euo pipefail

if (($# < 2)); then
  echo "Usage: ci-gate.sh BASELINE_DIR CANDIDATE_DIR [arguments of rocksbench run]..." >&2
  exit 2
fi
rocksbench=${ROCKSBENCH:-rocksbench}
ROCKSBENCH_HOME=$(mktemp -d)
export ROCKSBENCH_HOME
trap 'rm -rf "$ROCKSBENCH_HOME"' EXIT

"$rocksbench" releases add baseline --from "$1" >&2
"$rocksbench" releases add candidate --from "$2" >&2
shift 2
"$rocksbench" run "$@" --release baseline,candidate --fail-on slower --format markdown
