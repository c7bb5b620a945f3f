#!/usr/bin/env bash
# One campaign on many nodes: the tasks of a job array share a folder, and take the targets in turn.
# Usage: sbatch --array=0-99 campaign.sbatch FOLDER SECONDS [FLAGS OF weir-fuzz run...]
# weir-fuzz must be on PATH. WEIR_TARGETS narrows the targets. A task fails if it sees a new finding.
#SBATCH --job-name=weir-fuzz
#SBATCH --array=0-8
#SBATCH --signal=B:INT@60
set -euo pipefail

folder=${1:?give the folder of the campaign} seconds=${2:?give the seconds to fuzz for}
read -ra targets <<< "${WEIR_TARGETS:-prove schedule fold motion loops memoize parse checker copies}"
exec weir-fuzz run "$folder" --time "$seconds" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --target "${targets[SLURM_ARRAY_TASK_ID % ${#targets[@]}]}" "${@:3}"
