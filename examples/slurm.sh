#!/usr/bin/env bash
# Submits a count to Slurm: an array task for each shard, and a job that merges them.
#
#   examples/slurm.sh FOLDER SHARDS [FLAGS OF COUNT]...
#   CPUS=16 MEMORY=32G examples/slurm.sh run 6 -b 9x10 --kind closed --scratch /scratch/me
#
# FOLDER and destrier must be visible on every node. The counts arrive in FOLDER/counts.csv. If a
# shard is cut off, the merge says which, and the same command resumes. Prints the merge's job id.
set -euo pipefail

# Unless it is set up otherwise, Slurm takes no larger array.
readonly most_tasks=1000

(($# >= 2)) || { echo "usage: $0 FOLDER SHARDS [FLAGS OF COUNT]..." >&2; exit 2; }
if ! [[ $2 =~ ^[1-9][0-9]{0,3}$ ]] || (($2 > 4096)); then
    echo "SHARDS must be a number from 1 to 4096, not: $2" >&2
    exit 2
fi
destrier=$(command -v destrier) || { echo "destrier is not on the PATH" >&2; exit 2; }
mkdir -p -- "$1"
folder=$(cd -- "$1" && pwd) shards=$2
shift 2
# Slurm would expand a % in the name of a log.
logs=${folder//%/%%}

# The merge prints the rows that the shards counted.
by= last=
for word; do
    [[ $last != --by ]] || by=$word
    [[ $word != --by=* ]] || by=${word#--by=}
    last=$word
done

# The user's words reach each job as arguments, and are never part of its script.
arrays=
for ((before = 0; before < shards; before += most_tasks)); do
    tasks=$((shards - before < most_tasks ? shards - before : most_tasks))
    array=$(
        sbatch --parsable --job-name destrier --array "1-$tasks" \
            --output "$logs/shard-$( ((before == 0)) || echo "$before+")%a.log" \
            --cpus-per-task "${CPUS:-1}" ${MEMORY:+--mem "$MEMORY"} \
            /dev/stdin "$destrier" "$folder" "$before" "$shards" "$@" <<'JOB'
#!/usr/bin/env bash
destrier=$1 folder=$2 shard=$(($3 + SLURM_ARRAY_TASK_ID)) shards=$4
shift 4
# What the job was granted, unless the user's own flags say otherwise.
# Memory is granted in megabytes, for the node or else for each of the CPUs that the job has there.
threads=$SLURM_CPUS_PER_TASK progress=always
memory=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ${SLURM_CPUS_ON_NODE:-$threads}))}
for word; do
    case $word in
        -j* | --threads | --threads=*) threads= ;;
        --memory | --memory=*) memory= ;;
        --progress | --progress=*) progress= ;;
    esac
done
# A grant of 0 is all that the node has.
[[ $memory != 0 ]] || memory=
exec "$destrier" count "$@" ${threads:+--threads "$threads"} ${memory:+--memory "${memory}M"} \
    ${progress:+--progress "$progress"} --shard "$shard/$shards" --checkpoint "$folder/shard-$shard.ckpt"
JOB
    )
    arrays+=:${array%%;*}
done
sbatch --parsable --job-name destrier-merge --dependency "afterany$arrays" \
    --output "$logs/merge.log" /dev/stdin "$destrier" "$folder" "$by" <<'JOB'
#!/usr/bin/env bash
exec "$1" merge "$2"/shard-*.ckpt ${3:+--by "$3"} --output "$2/counts.csv"
JOB
