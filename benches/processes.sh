#!/usr/bin/env bash
# Times whole processes with hyperfine, checks each answer, and writes results/benchmarks.csv.
#
#   benches/processes.sh [JOB PROGRAM COMMAND]...
#   benches/processes.sh 6x6 'my counter' './counter 6 6'
#
# The jobs are below. Another program's COMMAND must print the job's numbers on stdout in plain digits, or
# half of each if it counts undirected paths. It is split into words, and not given to a shell.
set -euo pipefail
export LC_ALL=C

(($# % 3 == 0)) || { echo "usage: $0 [JOB PROGRAM COMMAND]..." >&2; exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
cargo build --release --locked --manifest-path "$root/Cargo.toml"
PATH=${CARGO_TARGET_DIR:-$root/target}/release:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Luschny's challenge: every board with sides from 3 to 12 and at most 40 squares.
challenge='for k in $(seq 3 12); do for n in $(seq 3 12); do
    [ $((k * n)) -gt 40 ] || destrier -b ${k}x$n --by board -f csv -j THREADS || exit; done; done'

jobs=() programs=() commands=()
declare -A answers
# job NAME ANSWERS COMMAND: the answers are from OEIS A306282, A392000, A118067 and A079137.
job() {
    answers[$1]=$2
    for threads in 1 2; do
        jobs+=("$1") programs+=("destrier -j $threads") commands+=("${3//THREADS/$threads}")
    done
}
count='destrier count --by board -f csv -j THREADS'
job 6x6 6637920 'destrier count -f json -j THREADS'
job 6x6-closed 9862 "$count --kind closed"
job 5x8 36122108 "$count -b 5x8"
job 6x7-walk 779938932 "$count -b 6x7 --engine walk"
job 6x8-closed 55488142 "$count -b 6x8 --kind closed"
job challenge '114496 379376 1245736 2426224 6637920 36122108' "sh -c '$challenge'"
# These leave room for a cache of 2^22, 2^24 and 2^26 entries.
job 6x7 779938932 "$count -b 6x7 --memory 146M"
job 7x8-closed 34524432316 "$count -b 7x8 --kind closed --memory 530M"
job 7x7 165575218320 "$count -b 7 --memory 2066M"
job 6x6-list 6637920 "sh -c 'destrier list -j THREADS --progress always 2>&1 >/dev/null | tr -d ,'"
job 6x6-list-check 6637920 "sh -c 'destrier list -j THREADS | destrier check --each-line -f json'"
while (($#)); do
    [[ -v answers[$1] ]] || { echo "no such job: $1" >&2; exit 2; }
    jobs+=("$1") programs+=("$2") commands+=("$3")
    shift 3
done

# Prints the mean wall and CPU seconds of one command, once its last run has the right answer.
# Prints nothing if it is still running after three minutes.
measure() {
    timeout 180 hyperfine --shell none --style none --min-runs 1 --max-runs 40 --command-name timed \
        --output "$scratch/output" --export-csv "$scratch/times" "${commands[$1]}" 2>"$scratch/log" ||
        { (($? == 124)) && return; cat "$scratch/log" >&2; exit 1; }
    for number in ${answers[${jobs[$1]}]}; do
        grep -qwE "$number|$((number / 2))" "$scratch/output" ||
            { echo "${programs[$1]} did not print $number for ${jobs[$1]}" >&2; exit 1; }
    done
    awk -F, 'NR == 2 { print $2, $5 + $6 }' "$scratch/times"
}

# A job's programs take turns for three rounds, so that a noisy spell hits them all, and each keeps
# its best round. One that takes over half a minute runs once.
echo job,program,wall_seconds,cpu_seconds,cpu_ratio >"$scratch/table"
for name in $(printf '%s\n' "${jobs[@]}" | awk '!seen[$0]++'); do
    for round in 1 2 3; do
        for i in "${!jobs[@]}"; do
            [[ ${jobs[i]} == "$name" ]] || continue
            ((round == 1)) || awk '$1 < 30 { quick = 1 } END { exit !quick }' "$scratch/$i" || continue
            measure "$i" >>"$scratch/$i"
        done
    done
    base=
    for i in "${!jobs[@]}"; do
        [[ ${jobs[i]} == "$name" ]] || continue
        figures=,,
        if read -r wall cpu < <(sort -g "$scratch/$i"); then
            base=${base:-$cpu}
            ratio=$(awk -v cpu="$cpu" -v base="$base" 'BEGIN { print cpu / base }')
            figures=$(printf '%.4f,%.4f,%.2f' "$wall" "$cpu" "$ratio")
        fi
        echo "$name,\"${programs[i]//\"/\"\"}\",$figures" | tee -a "$scratch/table"
    done
done
cp "$scratch/table" "$root/results/benchmarks.csv"
