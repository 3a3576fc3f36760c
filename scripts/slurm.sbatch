#!/usr/bin/env bash
#SBATCH --job-name=rocksbench
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --output=rocksbench-%A_%a.log
# Runs one shard of a study in each task of a job array:
#   sbatch --wait --array=1-4 slurm.sbatch OUT [arguments of rocksbench run]...
#   rocksbench report OUT/shard-*
# DB_DIR names a folder on the nodes' own storage for the databases. To repeat only some tasks, set
# SHARDS to the size of the whole array.
set -euo pipefail

out=${1:?name a folder for the results, which every node can write to}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch --array=1-N}

exec "${ROCKSBENCH:-rocksbench}" run "$@" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
  --out "$out/shard-$shard" ${DB_DIR:+--db-dir "$DB_DIR/shard-$shard"}
