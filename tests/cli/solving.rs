//! `solve`, `hint` and `compare`.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::common::*;

/// The fields of each row of CSV.
fn rows(arguments: &str) -> Vec<Vec<String>> {
    let csv = output(&format!("{arguments} -f csv"));
    csv.lines().skip(1).map(|row| row.split(',').map(str::to_owned).collect()).collect()
}

#[test]
fn a_tour_of_another_piece_passes_its_check() {
    for board in ["-b 10 --piece 0:3,2:2", "-b 9 --wrap both", "-b 11 --piece king --holes f6"] {
        let tour = output(&format!("solve {board} --kind closed"));
        Folder::new().feed(&format!("check {board} --kind closed"), tour).success();
    }
}

#[test]
fn a_reason_names_the_square_that_is_cut_off() {
    Folder::new()
        .run("solve -b 9 --played c1,b3,d4,c2")
        .code(1)
        .stderr(contains("a1 can be entered only"));
}

#[test]
fn the_limit_of_64_counts_squares_and_not_holes() {
    let folder = Folder::new();
    let (arm, bar) = ("#####..#####\n", "............\n");
    folder.write("cross", [arm.repeat(5), bar.repeat(2), arm.repeat(5)].concat());
    let csv = folder.stdout("compare --map cross --piece king -s f1 -f csv");
    assert!(csv.lines().nth(1).unwrap().starts_with("f1,12,6,") && !csv.contains(",,"), "{csv}");
    folder
        .run("hint --map cross --piece king --played f1,g1")
        .success()
        .stdout(contains("The king (@)"));
    folder.run("solve --map cross -s f1").code(1).stderr(contains("the longest path has"));
}

#[test]
fn several_routes_share_one_csv_header_and_cannot_share_a_page() {
    assert_eq!(rows("solve -b 5 -s a1,c3").len(), 50);
    Folder::new().run("solve -s a1,c3 -f html").code(2).stderr(contains("one start"));
}

#[test]
fn an_order_has_a_digit_for_each_of_at_most_eight_moves() {
    assert_ne!(output("solve --piece wazir --order 4321"), output("solve --piece wazir"));
    for (flags, cause) in [
        ("--piece wazir --order 12345678", "the wazir has 4 moves"),
        ("--order 4321", "the knight has 8 moves"),
        ("--piece fiveleaper --order 12345678", "the fiveleaper has 12 moves"),
    ] {
        for command in ["solve", "compare"] {
            Folder::new().run(&format!("{command} {flags}")).code(2).stderr(contains(cause));
        }
    }
    assert_eq!(rows("compare -b 2 --piece wazir")[0][11], "24");
    assert_eq!(rows("compare -b 3 --piece 0:1,1:2")[0][11], "");
}

#[test]
fn a_seed_that_nothing_draws_from_is_pointed_out() {
    for command in ["solve", "compare -b 5"] {
        let run = |flags: &str| Folder::new().run(&format!("{command} --seed 1 {flags}")).success();
        run("").stderr(contains("--seed does nothing"));
        run("--tie-break random").stderr(contains("--seed").not());
    }
    Folder::new().run("compare -b 5 --seed 1 --trials 1").success().stderr("");
}

#[test]
fn ties_out_of_reach_are_empty_and_no_failure() {
    let csv = output("compare -b 9 -s a1,b1 -f csv");
    let lengths: Vec<&str> =
        csv.lines().skip(1).map(|row| row.split(',').nth(4).unwrap()).collect();
    assert!(lengths == ["81", "80"] && csv.ends_with(",,,,,,\n"), "{csv}");
    let document: Value = serde_json::from_str(&output("compare -b 9 -s b1 -f json")).unwrap();
    assert_eq!(document["rows"][0]["longest_path"].as_array().unwrap().len(), 80);
    assert!(document["rows"][0]["tie_paths"].is_null());
}

#[test]
fn a_boards_row_is_the_sum_of_its_starts() {
    let boards = rows("compare -b 4..11 --trials 20");
    assert_eq!(boards.len(), 8);
    for (side, sums) in (4..).zip(boards) {
        let starts = rows(&format!("compare -b {side} --trials 20"));
        let column =
            |place: usize| starts.iter().map(move |row| row[place].parse::<usize>().unwrap());
        let tours = |place: usize| column(place).filter(|&length| length == side * side).count();
        let figures = [
            side * side,
            tours(4),
            tours(3),
            column(5).max().unwrap(),
            20 * tours(4),
            column(13).sum(),
        ];
        assert_eq!(sums[1..], figures.map(|figure| figure.to_string()), "{side}");
    }
    let header = "board,starts,starts_with_tour,rule_finishes,worst_gap\n5x5,25,13,";
    assert!(output("compare -b 5 --by board -f csv").starts_with(header));
}

#[test]
fn large_comparisons_do_not_depend_on_the_threads() {
    for command in ["compare -b 11 --holes c3 -f json", "compare -b 13 --trials 300 -f svg"] {
        assert!(
            output(&format!("{command} -j 1")) == output(&format!("{command} -j 5")),
            "{command}"
        );
    }
}

#[test]
fn a_picture_shows_the_rule_asked_for_and_marks_starts_without_a_tour() {
    let picture = |flags: &str| output(&format!("compare -f svg {flags}"));
    assert_eq!(picture("-b 5").matches(">no tour<").count(), 2 * 12);
    let other_order = picture("--order 15678432");
    assert!(other_order.contains("\"14\">34<") && other_order.contains("34 squares from c4"));
    assert!(!picture("").contains("\"14\">34<") && picture("--tie-break pohl").contains("Pohl"));
    assert_eq!(picture("-b 5..9 --trials 9").matches("<polyline").count(), 2);
    assert!(output("compare -b 5 -f html").contains("<script"));
}

#[test]
fn flags_that_do_not_suit_each_other_are_refused() {
    for (flags, cause) in [
        ("-b 5..6 --by start", "leave out --by"),
        ("-b 5..6 -f html", "one board"),
        ("-b 5..6 -s f6", "--start"),
        ("--trials 0", "--trials"),
        ("-b 100 -f json", "too long to show"),
    ] {
        Folder::new().run(&format!("compare {flags}")).code(2).stderr(contains(cause));
    }
}

#[test]
fn a_time_limit_leaves_a_boards_figures_empty() {
    let run = Folder::new().run("compare -b 9..10 --trials 5 -f csv --time-limit 1ns").code(3);
    run.stdout(contains("\n9x9,81,,,,,\n10x10,100,,,,,\n"));
}

#[test]
fn titles_name_the_starts_and_any_rule_but_the_plain_one() {
    for command in [
        "compare -b 5 -s a1",
        "compare -b 5 -s a1 -f html",
        "compare -b 5 -s a1 -f svg",
        "compare -b 101 -s a1 -f svg",
        "compare -b 5..6 -s a1 --trials 2 -f svg",
        "solve -s a1 --rule-only -f html",
    ] {
        let text = output(&format!("{command} --tie-break pohl"));
        assert!(text.contains(", from a1") && text.contains("Pohl"), "{command}");
        assert!(!output(command).contains("Pohl"), "{command}");
    }
}

#[test]
fn a_comparisons_tsv_has_the_rows_of_its_csv() {
    for command in ["compare -b 5", "compare -b 5..6"] {
        let [csv, tsv] = ["csv", "tsv"].map(|format| output(&format!("{command} -f {format}")));
        assert_eq!(tsv, csv.replace(',', "\t"));
    }
}

#[test]
fn a_page_with_too_many_starts_is_refused_before_the_work() {
    let refusal = contains("from 1 to 25 starts");
    Folder::new().run("compare -b 200 -f html --time-limit 1ns").code(2).stderr(refusal);
}

#[test]
fn a_table_says_where_the_rule_fails_and_how_badly() {
    let text = output("compare -b 5 --start a5,b5,c5").replace('\n', " ");
    for words in [
        "c5    17       25    8     20     16     17    25   50.0%  20,160",
        "Starts with a tour: 2 of 3. The rule finishes from 1.",
        "The risk is highest from c5, where 50.0% of draws fail, and 20,160 of the move orders.",
        "At worst the rule stops after 17 squares, from c5, where 25 are possible.",
    ] {
        assert!(text.contains(words), "{text}");
    }
}
