#!/usr/bin/env bash
# Submits a count to Slurm: an array job with one task for each shard, and a job that merges them.
#
#   examples/slurm.sh FOLDER SHARDS [FLAGS OF COUNT]...
#   SBATCH_TIMELIMIT=4:00:00 CPUS=16 MEMORY=64G examples/slurm.sh run 8 -b 7x9
#
# FOLDER and destrier must be visible on every node. The counts arrive in FOLDER/counts.csv. If a
# shard is cut off, the merge says which, and the same command resumes. Prints the merge's job id.
set -euo pipefail

(($# >= 2)) || { echo "usage: $0 FOLDER SHARDS [FLAGS OF COUNT]..." >&2; exit 2; }
[[ $2 =~ ^[1-9][0-9]*$ ]] || { echo "SHARDS must be a number from 1, not: $2" >&2; exit 2; }
destrier=$(command -v destrier) || { echo "destrier is not on the PATH" >&2; exit 2; }
mkdir -p -- "$1"
folder=$(cd -- "$1" && pwd) shards=$2
shift 2
# Slurm would expand a % in the name of a log.
logs=${folder//%/%%}

# The user's words reach each job as arguments, and are never part of its script.
array=$(
    sbatch --parsable --job-name destrier --array "1-$shards" --output "$logs/shard-%a.log" \
        --cpus-per-task "${CPUS:-1}" ${MEMORY:+--mem "$MEMORY"} \
        /dev/stdin "$destrier" "$folder" "$shards" "$@" <<'JOB'
#!/usr/bin/env bash
exec "$1" count "${@:4}" --progress always --threads "$SLURM_CPUS_PER_TASK" \
    ${SLURM_MEM_PER_NODE:+--memory "${SLURM_MEM_PER_NODE}M"} \
    --shard "$SLURM_ARRAY_TASK_ID/$3" --checkpoint "$2/shard-$SLURM_ARRAY_TASK_ID.ckpt"
JOB
)
sbatch --parsable --job-name destrier-merge --dependency "afterany:${array%%;*}" \
    --output "$logs/merge.log" /dev/stdin "$destrier" "$folder" <<'JOB'
#!/usr/bin/env bash
exec "$1" merge "$2"/shard-*.ckpt --output "$2/counts.csv"
JOB
