//! Tours as people write them, read and judged.

mod blocks;
mod clues;
mod layouts;
mod properties;

use super::{Judge, Verdict};
use crate::question::Kind;
use crate::read::{Form, List, Pairs};
use crate::run::error::Error;

const TOUR: &str = "open 3x4 tour from a3 to d1";
const NAMES: &str = "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1";
const PAIRS: &str = "1,1 2,3 3,1 1,2 2,4 3,2 1,3 2,1 3,3 1,4 2,2 3,4";
const GRID: &str = "1 4 7 10\n8 11 2 5\n3 6 9 12\n";

fn judge(board: &str) -> Judge {
    board.parse().into_iter().fold(Judge::new(), Judge::with_board)
}

fn said(judge: &Judge, text: &str) -> String {
    let said = |outcome: Result<Verdict, Error>| {
        outcome.map_or_else(|error| format!("error: {error}"), |verdict| verdict.to_string())
    };
    Vec::from_iter(judge.check_all(text).into_iter().map(said)).join("\n")
}

fn notes(text: &str) -> Vec<String> {
    judge("").check(text).unwrap().notes().to_vec()
}

/// Rewrites each word, given its number from 1.
fn each(words: &str, rewrite: impl Fn(usize, &str) -> String) -> String {
    words.split(' ').zip(1..).map(|(word, number)| rewrite(number, word)).collect()
}

fn assert_all_are_the_tour(texts: &[String]) {
    for text in texts {
        assert_eq!([said(&judge(""), text), said(&judge("3x4"), text)], [TOUR; 2], "{text}");
    }
}

#[test]
fn names_are_read_however_they_are_set_apart() {
    let joints =
        ["", ",", "-", " -> ", "→", " – ", "；", "\r\n", "\r", "\t", "...", " to ", "', '"];
    assert_all_are_the_tour(&joints.map(|joint| NAMES.replace(' ', joint)));
    assert_all_are_the_tour(&[
        NAMES.to_uppercase(),
        each(NAMES, |_, name| format!("\x1b[1;32mS{name}\x1b[0m ")),
        each(&NAMES[3..], |number, to| {
            format!("{number}. {}-{to} ", &NAMES[3 * number - 3..][..2])
        }),
        each(NAMES, |number, name| format!("{number}. N{name} ")),
        each(NAMES, |number, name| format!("{}: Nx{name}+\n", number - 1)),
        each(NAMES, |_, name| format!("♘{name} ")),
        format!("Tour: {NAMES}"),
        format!("# My 3x4 tour from a3\n\n{NAMES}\nFound in 3 ms\n"),
        format!("12\n{NAMES}"),
        format!("a3\n{NAMES}"),
        NAMES.replace(" d1", " and d1."),
    ]);
}

#[test]
fn pairs_are_read_however_they_are_set_apart() {
    assert_all_are_the_tour(&[
        PAIRS.to_owned(),
        PAIRS.replace(',', " "),
        PAIRS.replace(' ', ";"),
        PAIRS.replace(' ', "\n").replace(',', " "),
        PAIRS.replace(" 3,1 ", " 3,1\n"),
        format!("11\n{}", each(PAIRS, |_, pair| format!("({})->", pair.replace(',', " ")))),
        format!("[{}]", each(PAIRS, |_, pair| format!("[{pair}], "))),
        format!("col,row\n(m),(m)\n{}", each(PAIRS, |_, p| format!("{},{}\n", &p[2..], &p[..1]))),
        format!("{}\n12", PAIRS.replace(' ', "\n").replace(',', " ")),
        format!("row,col\n{}", PAIRS.replace(' ', "\n")),
        each(PAIRS, |_, pair| format!("（{}）→", pair.replace(',', "，"))),
        each(PAIRS, |number, pair| format!("{number}: ({pair})\n")),
        each(PAIRS, |number, pair| format!("Step {number}: ({pair})\n")),
        PAIRS.replace('1', "0").replace('2', "1").replace('3', "2").replace('4', "3"),
    ]);
}

#[test]
fn grids_are_read_with_borders_labels_and_titles() {
    assert_all_are_the_tour(&[
        GRID.to_owned(),
        GRID.replace(' ', ";").replace('\n', ";\r\n") + ";;;;\r\n",
        "Row 0: 1 4 7 10\nRow 1: 8 11 2 5\nRow 2: 3 6 9 12".to_owned(),
        format!("My tour, 3 x 4\n\n{GRID}\nDone."),
        format!("3 4\n{GRID}"),
        "1  4  7 10\n    8 11  2  5\n    3  6  9 12".to_owned(),
        "/*\n * 1 4 7 10\n * 8 11 2 5\n * 3 6 9 12\n */".to_owned(),
        "- [1, 4, 7, 10]\n- [8, 11, 2, 5]\n- [3, 6, 9, 12]".to_owned(),
        GRID.replace('\n', "\n- - - - - -\n"),
        "| 1 | 4 | 7 | 10 |\n| - | - | - | - |\n| 8 | 11 | 2 | 5 |\n| 3 | 6 | 9 | 12 |".to_owned(),
        "* * * * * *\n* 1 4 7 10 *\n* 8 11 2 5 *\n* 3 6 9 12 *\n* * * * * *".to_owned(),
        "# => [[1, 4, 7, 10], [8, 11, 2, 5], [3, 6, 9, 12]]".to_owned(),
        "X 3 6 9\n7 10 1 4\n2 5 8 11".to_owned(),
        GRID.replacen('1', "K", 1),
        "1.0e+00 4e+0 7.0E+00 1.0e+01\n8 1.100e+01 2 5\n3 6 9 1.2e+01".to_owned(),
        format!("[{}]", GRID.trim().replace('\n', "; ")),
        "[[0,3,6,9],[7,10,1,4],[2,5,8,11]]".to_owned(),
        "[[ 1.  4.  7. 10.]\n [ 8. 11.  2.  5.]\n [ 3.  6.  9. 12.]]".to_owned(),
        "01 04 07 10\n08 11 02 05\n03.0 06 09 12".to_owned(),
        "  +--+--+\n3 | 1| 4| 7|10|\n2 | 8|11| 2| 5|\n1 | 3| 6| 9|12|\n  +--+\n a b c d".to_owned(),
        ",0,1,2,3\n0,1,4,7,10\n1,8,11,2,5\n2,3,6,9,12".to_owned(),
        "A │ 1 4 7 10\nB │ 8 11 2 5\nC │ 3 6 9 12".to_owned(),
    ]);
}

#[test]
fn the_first_fault_is_named() {
    let unfinished = "legal so far, 10 of 12 squares from a3 to d3; b2 d1 are missing";
    for (board, text, verdict) in [
        ("", "a1 b3 c4 a1", "not a tour: b3 (square 2) to c4 is no knight move"),
        ("", "a1 b3 a1 c4", "not a tour: a1 is visited twice, as squares 1 and 3"),
        ("3", "a1 b3 d2", "not a tour: d2 (square 3) is off the board"),
        ("", "1 4 7 10\n8 11 2 5\n3 6 9 5", "not a tour: the number 5 is on both d2 and d1"),
        (
            "",
            "1 X 7 10\n8 11 2 5\n3 6 9 12",
            "an unfinished grid with gaps: it gives 11 of 12 steps",
        ),
        ("", "1 4 7 10\n8 11 2 13\n3 6 9 12", "not a tour: the number 5 is missing"),
        ("", "1 2 3\n4 5 6\n7 8 9", "not a tour: a3 (square 1) to b3 is no knight move"),
        ("", "1 4 7 10\n8 0 2 5\n3 6 9 0", unfinished),
        ("", "1 4 7 10\n8 . 2 5\n3 6 9 .", unfinished),
        ("", "0 3 6 9\n7 -1 1 4\n2 5 8 -1", unfinished),
        ("", "1 4 7 10\n8 11 2 5\n3 6 9 #", "open 3x4 tour from a3 to b2, with 1 hole"),
        ("", "1 4 7\n6 # 2\n3 8 5", "closed 3x3 tour from a3 to b1, with 1 hole"),
        ("", "a1", "open 1x1 tour from a1 to a1"),
        ("5", GRID, "error: the grid is 3x4, but the board is 5x5"),
    ] {
        assert_eq!(said(&judge(board), text), verdict, "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_placed_by_line_and_column() {
    for (text, error) in [
        ("a1 b3\r\nc5 oops e4 f2", "line 2, column 4: `oops` is no square"),
        ("1 4 7 10\n8 11 2\n3 6 9 12", "line 2, column 1: this row has 3 squares"),
        ("1 4 7 10\nB 11 2 5\n3 6 9 12", "line 2, column 1: `B` is no step"),
        ("a1 b3 <b>x</b> c5", "line 1, column 10: `x` is no square"),
        ("a1 b3 <img src=x> c5", "line 1, column 8: `img` is no square"),
        ("а1 в2 д1 г3", "line 1, column 1: `а1` is no square: name columns with Latin"),
        ("a1 b3 с5 a4", "line 1, column 7: `с5` is no square: name columns with Latin"),
        ("α 1, γ 2, ε 1, δ 3", "line 1, column 1: `α` is no square: name columns with Latin"),
        ("1 a1 c2\n2 c2 a3\n3 b1 d2", "line 3, column 3: `b1` is not where the move before"),
        ("Solutions: 1", "line 1, column 1: there is no tour here"),
        ("（1，1）→（2）→(3,1)", "line 1, column 8: `2` is no square"),
        ("a1 b0", "line 1, column 4: `b0` is no square"),
        ("a1 a99999", "line 1, column 4: no board has sides"),
        ("a1 \0", "line 1, column 4: this is not text"),
        (" \n", "line 1, column 1: there is no tour here"),
    ] {
        let said = said(&judge(""), text);
        assert!(said.starts_with(&format!("error: {error}")), "{said}");
    }
}

#[test]
fn two_readings_are_both_named_with_the_setting_that_decides() {
    let setting = |judge: &Judge, text: &str| judge.check(text).unwrap_err().to_string();
    let either = "2 5 1 7\n3 8 4 6";
    assert!(setting(&judge(""), either).ends_with("--as grid or --as list"));
    assert!(said(&judge("").with_form(Form::List), either).starts_with("legal so far, 4 of 32"));

    let (king, both) = (judge("2x2 piece=king"), "2 3 1 4");
    assert!(setting(&king, both).ends_with("--as grid or --as indices"));
    let ends = [Form::Indices, Form::Grid].map(|form| said(&king.clone().with_form(form), both));
    assert!(ends[0].contains("from b2 to b1") && ends[1].contains("from a1 to b1"), "{ends:?}");
    assert!(setting(&judge(""), "1 2 3 4 5 6 7 8 9 10 11 12").contains("--board"));
    assert_eq!(said(&judge(""), &GRID.replace('\n', " ")), TOUR);

    let lone_zero = "0 3 6 9\n7 10 1 4\n2 5 8 11";
    assert!(notes(lone_zero)[0].contains("--first-step 1"));
    let from_one = judge("").with_first_step(1);
    assert!(said(&from_one, lone_zero).starts_with("stuck on d1, 11 of 12 squares from c2"));
}

#[test]
fn what_was_assumed_is_noted() {
    for (text, note) in [
        (format!("{NAMES} {NAMES}"), "several tours"),
        (format!("Tour 7\n{GRID}"), "line 1 was taken for a title"),
        (format!("Tour 7\n1\n{GRID}9 ms\nof 2"), "lines 1, 2, 6 and 7 were taken for titles"),
        ("1: 1 4 7 10\n2: 8 11 2 5\n3: 3 6 9 12".to_owned(), "a1 at the bottom left"),
        (GRID.replace('\n', " "), "read as a 3x4 grid"),
        ("1 4 7\n6 - 2\n3 8 5".to_owned(), "--hole-char '-'"),
    ] {
        let notes = notes(&text);
        assert!(notes.len() == 1 && notes[0].contains(note), "{text}: {notes:?}");
    }
}

#[test]
fn a_fault_is_told_in_the_writers_own_numbers() {
    let jump = "not a tour: d2 (square 4) to c1 is no knight move";
    assert_eq!(said(&judge(""), "0 3 6 9\n7 10 1 4\n2 8 5 11"), jump);
    assert_eq!(said(&judge(""), "0. a3 1. c2 2. a1 3. b3 4. d2 5. c1"), jump);
    let pairs = "0: 0,0\n1: 1,2\n2: 2,0\n3: 0,1\n4: 1,3\n5: 2,2";
    assert_eq!(said(&judge(""), pairs), jump);
    assert_eq!(notes(pairs)[0], "written as 1,3 to 2,2");
    assert_eq!(notes("[0, 6, 8, 1, 7, 9, 2, 4, 10, 3, 11, 5]")[0], "written as 3 to 11");
}

#[test]
fn a_cell_without_a_number_is_a_hole_only_if_it_is_a_hash_or_someone_says_so() {
    let (tour, stuck) = ("closed 3x3 tour from a3 to b1, with 1 hole", "stuck on b1, 8 of 9");
    for mark in ["-", "--", "_", "x", "*", " ", ".", "?", "■", "-1", "None"] {
        let ring = format!("    1    4    7\n    6 {mark:>4}    2\n    3    8    5");
        assert!(said(&judge(""), &ring).starts_with(stuck), "{ring}");
        let advised = notes(&ring)[0].split('\'').nth(1).unwrap().to_owned();
        for judge in
            [judge("").with_hole_char(&advised), judge("3").with_hole_char(mark), judge("3 b2")]
        {
            assert_eq!(said(&judge, &ring), tour, "{ring}");
        }
    }
    for row in ["- - - -", "-- -- -- --", ". . . .", "x x x x", "0 0 0 0", "_ _ _ _"] {
        let texts = [format!("{GRID}{row}"), format!("{row}\n{GRID}")];
        for (text, verdict) in texts.iter().zip(["legal so far, 12 of 16", "stuck on d1, 12 of 16"])
        {
            assert!(said(&judge(""), text).starts_with(verdict), "{text}");
        }
    }
    assert!(
        said(&judge(""), &format!("{GRID}13 - - -").replace(' ', ",")).starts_with("not a tour")
    );
    let left = "- 1 4 7 10\n- 8 11 2 5\n- 3 6 9 12";
    assert!(said(&judge(""), left).starts_with("stuck on e1, 12 of 15"));
    for text in [
        "|1|4|7|10| |\n|8|11|2|5| |\n|3|6|9|12| |",
        "[[1,4,7,10,null],[8,11,2,5,null],[3,6,9,12,null]]",
    ] {
        assert!(said(&judge(""), text).starts_with("legal so far, 12 of 15"), "{text}");
    }
    for empty in [".", "-", "_", "?", "0", "-1"] {
        let clues = "1 e e 10\ne 11 e e\ne 6 e e".replace('e', empty);
        assert_eq!(
            said(&judge(""), &clues),
            "an unfinished grid with gaps: it gives 4 of 12 steps"
        );
    }
    assert!(said(&judge(""), "1 - -\n- - 2\n- - -").starts_with("legal so far, 2 of 9"));
}

#[test]
fn no_text_changes_a_board_that_is_given() {
    let ring = "1 4 7\n6 # 2\n3 8 5";
    let list = r#"{"board": "3x3 b2", "squares": ["a3","c2","a1","b3","c1","a2","c3","b1"]}"#;
    for text in [ring, list] {
        assert!(judge("").check(text).unwrap().passes());
        assert!(said(&judge("3"), text).starts_with("stuck on b1, 8 of 9"), "{text}");
    }
    let more = "1 4 7\n6 # 2\n3 # 5";
    let holes = judge("").with_holes(List::read_set("b2", None).unwrap());
    for judge in [judge("3 b2"), judge("3 b2").with_hole_char("#"), holes] {
        assert!(said(&judge, more).starts_with("legal so far, 7 of 8"));
    }
    for (board, text) in
        [("3", "piece=king\n1 2 3\n6 5 4\n7 8 9"), ("1x4 piece=0:1", "wrap=cols\nb1 a1 d1 c1")]
    {
        assert!(!judge(board).check(text).unwrap().passes(), "{text}");
    }
    assert!(judge("").check("piece=king\n1 2 3\n6 5 4\n7 8 9").unwrap().passes());
    assert!(
        !judge("").with_kind(Kind::Closed).check(&format!("kind=open\n{GRID}")).unwrap().passes()
    );
}

#[test]
fn short_rows_end_in_holes_only_if_someone_says_so() {
    let short = "1 4 7 10\n8 11 2 5\n3 6 9";
    assert!(said(&judge(""), short).ends_with("--hole-char ' '"));
    for judge in [judge("").with_hole_char(" "), judge("3x4 d1")] {
        assert_eq!(said(&judge, short), "open 3x4 tour from a3 to b2, with 1 hole");
    }
}

#[test]
fn rows_that_were_drawn_are_never_cut_again() {
    let kings = "12 13 15 16 17 18\n11 14 25 24 20 19\n10 26 28 29 23 21\n\
                 4 9 27 30 31 22\n3 5 8 32 36 34\n2 1 6 7 33 35";
    assert_eq!(said(&judge(""), kings), "not a tour: b1 (square 1) to a1 is no knight move");
    for text in ["1 4 7 10 8 11\n2 5 3 6 9 12", "((1 4 7) (10 8 11 2 5) (3 6 9 12))"] {
        for board in ["", "3x4"] {
            assert!(!said(&judge(board), text).contains("tour from"), "{text}");
        }
    }
    assert_all_are_the_tour(&[
        GRID.replace(' ', "\n"),
        "[ 1  4  7 10  8 11  2  5\n  3  6  9 12]".into(),
    ]);
}

#[test]
fn a_table_may_name_a_square_in_several_columns() {
    let names = Vec::from_iter(NAMES.split(' '));
    let table = |header: &str, row: fn(usize, &str, &str, &str) -> String| {
        let name = |index: usize| names.get(index).copied().unwrap_or("None");
        let rows =
            (0..12).map(|i| row(i + 1, name(i.wrapping_sub(1)), name(i), name(i + 1)) + "\n");
        format!("{header}\n{}", String::from_iter(rows))
    };
    assert_all_are_the_tour(&[
        table("| Step | Now on | Then | Leap | Code |", |n, _, a, b| {
            format!("| {n} | {a} | {b} | {a} -> {b} | 2{n} |")
        }),
        table("| # | From | To | Move |", |n, _, a, b| format!("| {n} | {a} | {b} | N{a}-{b} |")),
        table("move,from,to", |n, _, here, next| format!("{n},{here},{next}")),
        table("step;square;previous square", |n, last, here, _| format!("{n};{here};{last}")),
        table("Step Square Next", |n, _, here, next| format!("{n} {here} {next}")),
    ]);
}

#[test]
fn a_game_may_start_from_the_position_in_its_tags() {
    let moves = each(&NAMES[3..], |number, name| format!("{number}. N{name} -- "));
    assert_all_are_the_tour(&[format!(
        "[SetUp \"1\"]\n[FEN \"8/8/8/8/8/N7/8/8 w - - 0 1\"]\n[Round \"3\"]\n\n{moves}*"
    )]);
}

#[test]
fn indices_count_from_a1_if_pairs_do() {
    let from_a1 = judge("").with_pairs(Pairs::XY);
    assert_eq!(said(&from_a1, "9, 7, 1, 10, 8, 2, 11, 5, 3, 12, 6, 4"), TOUR);
}

#[test]
fn whole_rows_and_columns_may_be_blank() {
    // Closed up, these would have a step of 0:1 or 1:1.
    let leaper = Judge::new().with_piece("0:1,1:2".parse().unwrap()).with_hole_char(" ");
    assert!(
        said(&leaper, " 1  2  3\n 6  5  4\n\n    7  8").starts_with("open 4x3 tour from a4 to c1")
    );
    assert!(
        said(&leaper, " 1  6\n 2  5     7\n 3  4     8").starts_with("open 3x4 tour from a3 to d1")
    );
}

#[test]
fn a_row_that_counts_by_one_may_be_a_wazirs_own() {
    let (wazir, snake) =
        (Judge::new().with_piece("wazir".parse().unwrap()), "1 2 3 4\n8 7 6 5\n9 10 11 12");
    let labelled = "  1 2 3 4\n1 1 2 3 4\n2 8 7 6 5\n3 9 10 11 12";
    for text in [snake, labelled] {
        assert_eq!(said(&wazir, text), "open 3x4 tour from a3 to d1, for the wazir", "{text}");
    }
    let swapped = snake.replace("11 12", "12 11");
    assert_eq!(said(&wazir, &swapped), "not a tour: b1 (square 10) to d1 is no wazir move");
    assert!(said(&wazir, "1 2 3 4").starts_with("open 1x4 tour"));
    let ring = said(&wazir.with_wrap("cols".parse().unwrap()), "c1 a1 b1");
    assert!(ring.starts_with("closed 1x3 tour from c1 to b1, for the wazir, with the left"));
}

#[test]
fn the_board_chooses_the_order_of_pairs_unless_that_is_given() {
    let turned = each(PAIRS, |_, pair| format!("{},{} ", &pair[2..], &pair[..1]));
    let verdict = judge("3x4").check(&turned).unwrap();
    assert_eq!(
        (verdict.to_string().as_str(), verdict.notes()),
        (TOUR, &[Pairs::ColRow.note()][..])
    );
    assert!(said(&judge("3x4").with_pairs(Pairs::RowCol), &turned).contains("off the board"));
    assert_eq!(said(&judge("").with_pairs(Pairs::ColRow), &turned), TOUR);
    assert_eq!(said(&judge("").with_pairs(Pairs::XY), &turned), "open 3x4 tour from a1 to d3");
}

#[test]
fn a_tour_passes_only_with_the_ends_and_the_kind_asked_for() {
    let squares = |text: &str| List::read_set(text, None).unwrap();
    let right =
        judge("").with_starts(squares("b1 1,1")).with_end(squares("d1")).with_kind(Kind::Open);
    assert!(right.check(GRID).unwrap().passes());
    let wrong =
        judge("").with_starts(squares("a1 z9")).with_end(squares("3,1")).with_kind(Kind::Closed);
    let verdict = wrong.check(GRID).unwrap();
    assert_eq!((verdict.is_tour(), verdict.passes()), (true, false));
    let unmet = "but it should start on a1 or z9 and end on a1 and be closed";
    assert_eq!(verdict.to_string(), format!("{TOUR}, {unmet}"));
    assert_eq!([right, wrong].map(|judge| judge.quick_check()(NAMES)), [Some(false), None]);
}

#[test]
fn a_listings_csv_and_json_are_checked_by_their_squares() {
    let squares = NAMES.replace(' ', r#"",""#);
    let json = format!(r#"{{"start":"a3","end":"d1","kind":"open","squares":["{squares}"]}}"#);
    for row in [format!("a3,d1,open,{NAMES}"), json] {
        let rows = [row.replace("b2", "b3"), row.replacen("a3", "a3 c2", 1), row];
        assert_eq!(rows.map(|row| judge("").quick_check()(&row)), [None, None, Some(false)]);
    }
}
