//! `examples/slurm.sh`, against a stand-in for `sbatch`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

use crate::common::*;

/// Runs each job at once, and refuses the arrays that Slurm's defaults refuse.
const SBATCH: &str = r#"#!/usr/bin/env bash
tasks=1
while [ "$1" != /dev/stdin ]; do
    case $1 in
        --array) tasks=${2#1-} ;;
        --mem) export SLURM_MEM_PER_NODE=${2%M} ;;
        --dependency) echo "$2" > dependency ;;
    esac
    shift
done
shift
((tasks <= 1000)) || exit 1
job=$(cat)
for task in ${ONLY:-$(seq "$tasks")}; do
    SLURM_CPUS_PER_TASK=1 SLURM_ARRAY_TASK_ID=$task bash -c "$job" job "$@" >&2
done
echo "$tasks;cluster"
"#;

fn submit(folder: &Folder, arguments: &str, variables: &[(&str, &str)]) {
    folder.write("sbatch", SBATCH);
    fs::set_permissions(folder.path("sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink(BINARY, folder.path("destrier")).unwrap();
    let path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
    Command::new("bash")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm.sh"))
        .args(arguments.split(' '))
        .envs(variables.iter().copied().chain([("PATH", &*path)]))
        .current_dir(folder.path(""))
        .assert()
        .success();
}

#[test]
fn a_users_own_flags_stand_in_place_of_what_slurm_granted() {
    for flags in ["-q", "--memory 200M -j 2 --progress=never --scratch disk"] {
        let folder = Folder::new();
        submit(&folder, &format!("run 3 -b 3x100 {flags}"), &[("MEMORY", "300M")]);
        assert_eq!(folder.read("run/counts.csv"), output("-b 3x100 -f csv"));
    }
}

#[test]
fn the_merge_has_the_rows_that_were_counted() {
    for by in ["--by ends", "--by=board"] {
        let folder = Folder::new();
        submit(&folder, &format!("run 2 -b 3x10 {by}"), &[]);
        assert_eq!(folder.read("run/counts.csv"), output(&format!("-b 3x10 {by} -f csv")));
    }
}

#[test]
fn memory_that_is_granted_for_each_cpu_is_the_limit_of_a_shard() {
    for (cpus, is_enough) in [("1", false), ("60", true)] {
        let folder = Folder::new();
        submit(
            &folder,
            "run 1 -b 3x100",
            &[("SLURM_MEM_PER_CPU", "2"), ("SLURM_CPUS_ON_NODE", cpus)],
        );
        assert_eq!(folder.path("run/counts.csv").exists(), is_enough);
    }
}

#[test]
fn shards_past_a_thousand_go_in_further_arrays() {
    let folder = Folder::new();
    submit(&folder, "run 2002 -b 3x4", &[("ONLY", "2")]);
    assert_eq!(folder.read("dependency"), "afterany:1000:1000:2\n");
    for shard in [2, 1002, 2002] {
        assert!(
            folder
                .read(&format!("run/shard-{shard}.ckpt"))
                .contains(&format!("shard {shard}/2002"))
        );
    }
}
