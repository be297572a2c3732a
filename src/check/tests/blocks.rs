//! Texts with more in them than one tour.

use super::*;

const REVERSED: &str = "12 9 6 3\n5 2 11 8\n10 7 4 1\n";
const BACK: &str = "open 3x4 tour from d1 to a3";
const FAULTY: &str = "1 4 7 10\n8 11 2 5\n3 6 12 9\n";
const FAULT: &str = "not a tour: a2 (square 8) to d1 is no knight move";

#[test]
fn lines_around_a_tour_are_skipped() {
    let above = [
        "N = 4",
        "./tour a3",
        "$ python tour.py 3 4 0 0",
        "1",
        "True",
        "3 x 4",
        "12",
        "3\n4\n1 1",
        "Start: (0, 0)",
        "# 1 solution",
        "2031-05-06 12:30:01",
        "```text",
        "Tour #1 of 16:",
    ];
    let below = [
        "+412 nodes, +387 retreats",
        "12",
        "0.003",
        "12 squares",
        "real 0m0.012s",
        "```",
        "Done in 3 ms.",
        "-----",
        "16 tours, 2 from a3",
    ];
    let bracketed = format!("[{}]\n", each(PAIRS, |_, pair| format!("({pair}), ")));
    for tour in [GRID, &format!("{NAMES}\n"), &bracketed] {
        for gap in ["", "\n"] {
            assert_all_are_the_tour(&above.map(|line| format!("{line}\n{gap}{tour}")));
            assert_all_are_the_tour(&below.map(|line| format!("{tour}{gap}{line}")));
        }
    }
}

#[test]
fn a_caption_and_a_remark_may_share_a_line_with_a_tour() {
    let nested = "[[1, 4, 7, 10],\n [8, 11, 2, 5],\n [3, 6, 9, 12]]";
    assert_all_are_the_tour(&[
        format!("g = {nested}"),
        format!("array({nested}, dtype=int32)"),
        format!("int board[3][4] = {};", nested.replace('[', "{").replace(']', "}")),
        format!("#2A{}", nested.replace('[', "(").replace(']', ")").replace(',', "")),
        format!("Tour 1 of 16 from a3: {NAMES} (12 squares)"),
        format!("{NAMES} # open"),
        format!("Start: a3\nMoves: {}", &NAMES[3..]),
        format!("a3,d1,open,{NAMES}"),
        format!("2025-03-14 09:26:53 INFO : side 4\n2025-03-14 09:26:53 INFO : Route: {PAIRS}"),
        format!("2025-03-14 09:26:53,123 - tour - INFO - {nested}"),
        format!("Fri Mar 14 09:26:53 2025 main {NAMES}"),
        format!("9:26:53 AM {PAIRS}"),
        format!("[2025-03-14T09:26:53.120Z] {PAIRS}"),
        format!("14/03/2025 09:26 4711 main - tour: {NAMES}"),
        format!("Mar 14 09:26:53 host tour[4711]: {nested}"),
    ]);
}

#[test]
fn each_of_several_tours_is_judged() {
    for joint in ["", "\n", "-------\n", "Another:\n", "\nSolution 2\n\n"] {
        let text = [GRID, FAULTY, REVERSED].join(joint);
        assert_eq!(said(&judge(""), &text), [TOUR, FAULT, BACK].join("\n"), "{text}");
    }
    let back = Vec::from_iter(NAMES.rsplit(' ')).join(" ");
    let quoted = |names: &str| format!("{:?}", Vec::from_iter(names.split(' ')));
    for text in [
        format!("{NAMES}\n{back}"),
        format!("Tour 1: {NAMES}\nTour 2: {back}"),
        format!("[{}, {}]", quoted(NAMES), quoted(&back)),
        format!("{{\"tours\": [{{\"id\": 1, \"path\": {NAMES:?}}}, {{\"path\": {back:?}}}]}}"),
        format!("{}\n\n{}", GRID.replace('\n', "\n\n"), REVERSED.replace('\n', "\n\n")),
        format!("{NAMES}\n{REVERSED}"),
        format!("2\n{GRID}{REVERSED}"),
        format!("2\n{}\n{}", GRID.replace('\n', " "), REVERSED.replace('\n', " ")),
        format!("{}\n{}\n2", GRID.replace('\n', " "), REVERSED.replace('\n', " ")),
        GRID.lines()
            .zip(REVERSED.lines())
            .map(|(left, right)| [left, "   ", right, "\n"].concat())
            .collect(),
    ] {
        assert_eq!(said(&judge(""), &text), [TOUR, BACK].join("\n"), "{text}");
    }
    let lines = judge("").check_all(&format!("{GRID}\n{REVERSED}"));
    assert_eq!(Vec::from_iter(lines.into_iter().map(|verdict| verdict.unwrap().line())), [1, 5]);
}

#[test]
fn grids_side_by_side_are_not_cut_across() {
    let snake = "1 2 3 4\n8 7 6 5\n9 10 11 12\n16 15 14 13";
    let text: String = snake.lines().map(|row| [row, "   ", row, "\n"].concat()).collect();
    let said = said(&Judge::new().with_piece("wazir".parse().unwrap()), &text);
    assert_eq!(said, ["open 4x4 tour from a4 to a1, for the wazir"; 2].join("\n"));
}

#[test]
fn a_list_and_its_grid_are_one_tour_only_if_they_agree() {
    for list in [NAMES, PAIRS] {
        assert_all_are_the_tour(&["\n", "\n\n", "\nBoard:\n"].map(|gap| [list, GRID].join(gap)));
        assert_eq!(said(&judge(""), &format!("{list}\n\n{FAULTY}")), [TOUR, FAULT].join("\n"));
    }
}

#[test]
fn the_problem_may_stand_before_its_solution() {
    let problems = ["1 0 0 0\n0 0 0 0\n0 0 0 0", "1 . . 10\n. . . .\n. 6 . ."];
    assert_all_are_the_tour(&problems.map(|problem| format!("{problem}\n\n{GRID}")));
}

#[test]
fn a_step_too_many_is_no_title() {
    let column = PAIRS.replace(' ', "\n");
    for text in [
        format!("{NAMES}\nb3"),
        format!("{NAMES}\n\nb3"),
        format!("a1\n{NAMES}"),
        format!("{column}\n2,2"),
        format!("{column}\n\n2,2"),
        "0, 6, 8, 1, 7, 9,\n2, 4, 10, 3, 5, 11,\n4".to_owned(),
        format!("{GRID}13"),
    ] {
        let outcomes = judge("").check_all(&text);
        assert!(!outcomes.iter().all(|o| o.as_ref().is_ok_and(Verdict::is_tour)), "{text}");
    }
}

#[test]
fn json_gives_its_own_board_unless_another_is_given() {
    let text = r#"{"board": "2x2 a1 piece=0:1", "start": "a2", "squares": ["a2", "b2", "b1"]}"#;
    assert_eq!(said(&judge(""), text), "open 2x2 tour from a2 to b1, with 1 hole, for the wazir");
    assert!(said(&judge("2"), text).contains("no knight move"));
    assert!(said(&judge("").with_piece(Default::default()), text).contains("no knight move"));
    let cut = format!("{text}\n{{\"squares\": []}}\n{}", &text[..30]);
    let said = said(&judge(""), &cut);
    assert!(said.contains("\nerror: line 2, column 1: there is no tour here"), "{said}");
    assert!(said.ends_with("\nerror: line 3, column 1: this line is not whole JSON"), "{said}");
}
