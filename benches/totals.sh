#!/usr/bin/env bash
# Counts every rectangle of up to 64 squares, and prints results/totals.csv. Of 8x8 it counts the
# closed tours alone. It takes under a minute on two cores, with destrier on the PATH.
set -euo pipefail

TIMEFORMAT=%2R
seconds=$(mktemp)
trap 'rm -f "$seconds"' EXIT

echo board,open,closed,total,cycles,seconds,command
for rows in {1..8}; do
    for ((cols = rows; rows * cols <= 64; cols++)); do
        command=(destrier count -b "${rows}x$cols" --by board -f csv -q --memory 16G)
        if ((rows == 8)); then command+=(--kind closed); fi
        counts=$({ time "${command[@]}" 2>&3 | tail -n 1; } 3>&2 2>"$seconds")
        if ((rows == 8)); then counts=$(sed 's/,\(.*\),/,,\1,,/' <<<"$counts"); fi
        echo "$counts,$(<"$seconds"),${command[*]}"
    done
done
