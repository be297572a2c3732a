#!/usr/bin/env bash
# Times whole processes with hyperfine, checks each answer, and writes results/benchmarks.csv.
#
#   benches/processes.sh [JOB PROGRAM COMMAND]...
#   ONLY='6x6|6x7' benches/processes.sh 6x6 'my counter' './counter 6 6'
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
# job NAME ANSWERS COMMAND: the answers are from OEIS A306282, A392000, A118067 and A079137, or
# from tests/data. Where ONLY is set, a job must match it.
job() {
    answers[$1]=$2
    [[ $1 =~ ^(${ONLY:-.*})$ ]] || return 0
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
job 6x7 779938932 "$count -b 6x7"
job 7x7 165575218320 "$count -b 7"
job 7x8-closed 34524432316 "$count -b 7x8 --kind closed"
job 8x8-closed 13267364410532 "$count -b 8 --kind closed"
job 8x8 19591828170979904 "$count -b 8 --memory 2G"
job 8x8-by-start '19591828170979904 '"$(awk -F, '$1 == "a1" || $1 == "d4" { print $NF }' "$root/results/count-8x8.csv" | tr -d '\r')" \
    'destrier count -b 8 --memory 4G -f json -q -j THREADS'
job 8x8-closed-by-move 13267364410532 'destrier count -b 8 --kind closed --by move -f json -q -j THREADS'
# These two have no published value: they are checked against an earlier run.
job torus 55671065280 "$count -b 4x6 --wrap both"
job far-leaper 54609671144704 "$count -b 8 --piece 0:5,3:4 --kind closed"
# published BOARD QUANTITY
published() { awk -F, -v size="$1" -v what="$2" '$1 == "knight" && $4 "x" $5 == size && $6 == what { print $7 }' "$root/tests/data/published-wider.csv"; }
# tests/data has no value for these two, so the other programs check destrier's answer.
job 5x100-closed "$(destrier -b 5x100 --kind closed --by board -f csv | tail -n 1 | cut -d, -f3)" "$count -b 5x100 --kind closed"
job 6x20-closed "$(destrier -b 6x20 --kind closed --by board -f csv | tail -n 1 | cut -d, -f3)" "$count -b 6x20 --kind closed"
for board in 6x10 7x8 5x30 4x100 3x1000; do
    case $board in
        6x10) total=287655314640896 ;;
        7x8) total=41332850120656 ;;
        *) total=$(published $board directed_tours) ;;
    esac
    job $board "$total" "$count -b $board"
    job $board-by-start "$total" "destrier count -b $board -f json -q -j THREADS"
done
# graph NAME SIDES TEST: the tuples below SIDES, linked where their gaps g pass TEST. A knight's are shuffled.
graph() {
    python3 - "${@:2}" >"$scratch/$1" <<'END'
import itertools, random, sys
tuples = list(itertools.product(*(range(int(side)) for side in sys.argv[1].split("x"))))
if "*" in sys.argv[2]:
    random.Random(1).shuffle(tuples)
for (i, one), (j, other) in itertools.combinations(enumerate(tuples), 2):
    if eval(sys.argv[2], {"g": [abs(a - b) for a, b in zip(one, other)]}):
        print(i, j)
END
}
for board in 6x10 7x8 5x30; do
    graph $board $board 'g[0] * g[1] == 2'
    for job in $board $board-by-start; do
        [[ $job =~ ^(${ONLY:-.*})$ ]] || continue
        rows=$([[ $job == *start ]] && echo start || echo board)
        jobs+=("$job") programs+=("destrier --graph, shuffled, -j 1")
        commands+=("destrier count --graph $scratch/$board --by $rows -f json -q -j 1")
    done
done
# The cycles are from OEIS A003763, A140519, A066037 and A269561. Those marked - are destrier's own.
while read -r name sides cycles test; do
    [[ $name =~ ^(${ONLY:-.*})$ ]] || { answers[$name]=; continue; }
    graph "$name" "$sides" "$test"
    command="$count --graph $scratch/$name --kind closed"
    [[ $cycles == - ]] && cycles=$(${command/THREADS/0} | tail -n 1 | cut -d, -f3)
    job "$name" "$cycles" "$command"
done <<'END'
grid-12 12x12 1076226888605605706 sum(g) == 1
grid-14 14x14 - sum(g) == 1
grid-16 16x16 65882516522625836326159786165530572 sum(g) == 1
kings-8 8x8 961742089476282321684 max(g) == 1
kings-9 9x9 4601667243759511495116347104 max(g) == 1
kings-10 10x10 179517749570891592016479828267003018 max(g) == 1
kings-11 11x11 - max(g) == 1
cube-5 2x2x2x2x2 906545760 sum(g) == 1
rooks-5 5x5 335750676480 0 in g
END
job 6x6-sample 1000 "sh -c 'destrier sample -n 1000 --seed 1 -j THREADS | wc -l'"
job 6x6-closed-sample 1000 "sh -c 'destrier sample --kind closed -n 1000 --seed 1 -j THREADS | wc -l'"
job 6x6-list 6637920 "sh -c 'destrier list -j THREADS --progress always 2>&1 >/dev/null | tr -d ,'"
job 6x6-list-check 6637920 "sh -c 'destrier list -j THREADS | destrier check --each-line -f json'"
while (($#)); do
    [[ -v answers[$1] ]] || { echo "no such job: $1" >&2; exit 2; }
    [[ $1 =~ ^(${ONLY:-.*})$ ]] && jobs+=("$1") programs+=("$2") commands+=("$3")
    shift 3
done

# Half of a number of any length.
half() { python3 -c 'import sys; print(int(sys.argv[1]) // 2)' "$1"; }

# Prints the mean wall and CPU seconds of one command, once its last run has the right answer.
# Prints nothing if it is still running after three minutes.
measure() {
    timeout 180 hyperfine --shell none --style none --min-runs 1 --max-runs 10 --command-name timed \
        --output "$scratch/output" --export-csv "$scratch/times" "${commands[$1]}" 2>"$scratch/log" ||
        { (($? == 124)) && return; cat "$scratch/log" >&2; exit 1; }
    for number in ${answers[${jobs[$1]}]}; do
        grep -qwE "$number|$(half "$number")" "$scratch/output" ||
            { echo "${programs[$1]} did not print $number for ${jobs[$1]}" >&2; exit 1; }
    done
    awk -F, 'NR == 2 { print $2, $5 + $6 }' "$scratch/times"
}

# A job's programs take turns for three rounds, so that a noisy spell hits them all, and each keeps
# its best round. One that takes over five seconds runs once.
echo job,program,wall_seconds,cpu_seconds,cpu_ratio >"$scratch/table"
for name in $(printf '%s\n' "${jobs[@]}" | awk '!seen[$0]++'); do
    for round in 1 2 3; do
        for i in "${!jobs[@]}"; do
            [[ ${jobs[i]} == "$name" ]] || continue
            ((round == 1)) || awk '$1 < 5 { quick = 1 } END { exit !quick }' "$scratch/$i" || continue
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
# The rows of the jobs that did not run are kept.
awk -F, 'NR == FNR { ran[$1]; next } !($1 in ran)' "$scratch/table" "$root/results/benchmarks.csv" >"$scratch/kept"
cat "$scratch/table" "$scratch/kept" >"$root/results/benchmarks.csv"
