//! `sample`, as it is typed.

use std::collections::HashSet;

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::*;

#[test]
fn check_reads_what_sample_prints() {
    for board in ["-b 6", "-b 3x40", "-b 4x5 --piece king --wrap cols --holes b2"] {
        for format in ["text", "grid", "csv", "jsonl"] {
            let tours = output(&format!("sample {board} -n 3 --seed 1 -f {format}"));
            let verdicts = stdout(&Folder::new().feed(&format!("check {board}"), tours).success());
            assert_eq!(verdicts.matches(" tour from ").count(), 3, "{board} {format}: {verdicts}");
        }
    }
}

#[test]
fn the_samples_are_lines_of_the_list() {
    for filters in ["-b 5 -s a1 --end c3", "-b 5x6 --kind closed --distinct", "-b 5 --played a1,b3"]
    {
        let [all, drawn] =
            ["list", "sample -n 3000 --seed 2"].map(|run| output(&format!("{run} {filters}")));
        assert_eq!(drawn.lines().count(), 3000);
        assert_eq!(drawn.lines().collect::<HashSet<_>>(), all.lines().collect(), "{filters}");
    }
}

#[test]
fn a_new_seed_is_named_and_draws_the_same_again() {
    let run = Folder::new().run("sample -n 3 -j 1").success();
    let note = String::from_utf8(run.get_output().stderr.clone()).unwrap();
    let seed = note.split_whitespace().nth(1).unwrap();
    let again = Folder::new().run(&format!("sample -n 50 -j 3 --seed {seed}")).success().stderr("");
    assert!(stdout(&again).starts_with(&stdout(&run)));
}

#[test]
fn no_such_tour_is_exit_1_with_its_reason() {
    let run = |flags: &str| Folder::new().run(&format!("sample {flags}")).code(1).stdout("");
    run("-b 4").stderr(contains("no such tour"));
    run("-b 301 --kind closed").stderr(contains("an even number of squares"));
}

#[test]
fn what_is_out_of_reach_points_to_solve_and_leaves_no_file() {
    let folder = Folder::new();
    let refusal = contains("out of reach").and(contains("`solve`"));
    folder.run("sample -b 50 -o tours.txt").code(2).stderr(refusal);
    folder.run("sample -b 10 -j 1 --memory 80M").code(2).stderr(contains("more memory"));
    folder.run("sample -n 0").code(2);
    assert_eq!(folder.files(), 0);
}

#[test]
fn the_classes_of_a_board_with_many_symmetries_are_drawn() {
    let flags = "-b 4 --wrap both --piece wazir --distinct";
    let (listed, drawn) =
        (output(&format!("list {flags}")), output(&format!("sample {flags} -n 4000 --seed 1")));
    let classes =
        |text: &str| std::collections::BTreeSet::from_iter(text.lines().map(str::to_owned));
    assert_eq!((classes(&drawn), listed.lines().count()), (classes(&listed), 213));
}
