//! Tours as people write them, read and judged.

use crate::board::{Board, Route, Square};
use crate::warnsdorff::{Rule, TieBreak};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::Judge;
use crate::notation::{Form, read_board};
use crate::report::{self, Answer, Format, Source};

const TOUR: &str = "open 3x4 tour from a3 to d1";
const NAMES: &str = "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1";
const PAIRS: &str = "1,1 2,3 3,1 1,2 2,4 3,2 1,3 2,1 3,3 1,4 2,2 3,4";
const GRID: &str = "1 4 7 10\n8 11 2 5\n3 6 9 12\n";

fn judge(board: &str) -> Judge {
    Judge { board: read_board(board).ok(), ..Judge::default() }
}

fn said(judge: &Judge, text: &str) -> String {
    judge.check(text).map_or_else(|error| format!("error: {error}"), |verdict| verdict.to_string())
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
        ("1 4 7 10\nX 11 2 5\n3 6 9 12", "line 2, column 1: `X` is no step"),
        ("1 X 7 10\n8 11 2 5\n3 6 9 12", "line 1, column 1: the x after this is no step"),
        ("（1，1）→（2）→(3,1)", "line 1, column 8: `2` is no square"),
        ("NaN,4,7,10\n8,11,2,5\n3,6,9,12", "line 1, column 1: `NaN` is no step"),
        ("01040710\n08110205", "line 1, column 1: `01040710` is no step"),
        ("a1 b0", "line 1, column 4: `b0` is no square"),
        ("a1 a99999", "line 1, column 4: no board has sides"),
        ("a1 \0", "line 1, column 4: a control character"),
        (" \n", "line 1, column 1: there is no tour here"),
    ] {
        let said = said(&judge(""), text);
        assert!(said.starts_with(&format!("error: {error}")), "{said}");
    }
}

#[test]
fn two_readings_are_both_named_with_the_flag_that_decides() {
    let either = "2 5 1 7\n3 8 4 6";
    assert!(said(&judge(""), either).ends_with("say which with --as grid or --as list"));
    let as_list = Judge { form: Some(Form::List), ..judge("") };
    assert!(said(&as_list, either).starts_with("legal so far, 4 of 32 squares"));

    let flattened = GRID.replace('\n', " ");
    assert!(said(&judge(""), &flattened).ends_with("with --board, or say --as list"));
    assert_eq!(said(&judge("3x4"), &flattened), TOUR);

    let lone_zero = "0 3 6 9\n7 10 1 4\n2 5 8 11";
    assert!(judge("").check(lone_zero).unwrap().notes[0].contains("--first-step 1"));
    let from_one = Judge { first_step: Some(1), ..judge("") };
    assert!(said(&from_one, lone_zero).starts_with("legal so far, 11 of 12 squares from c2"));
}

#[test]
fn what_was_assumed_is_noted() {
    for (text, note) in [
        (format!("{NAMES}\n{NAMES}"), "--each-line"),
        (format!("{GRID}\n{GRID}"), "several grids"),
        (format!("Tour 7\n{GRID}"), "line 1 was taken for a title"),
        ("1: 1 4 7 10\n2: 8 11 2 5\n3: 3 6 9 12".to_owned(), "a1 at the bottom left"),
        ("1 4 7 6 9 2 3 8 5".to_owned(), "read as a 3x3 grid"),
    ] {
        assert!(judge("").check(&text).unwrap().notes.concat().contains(note), "{text}");
    }
}

fn routes() -> impl Strategy<Value = (Board, Route)> {
    let sides = prop_oneof![(1..10_u16, 1..10_u16), (1..6_u16, 360..420_u16)];
    (sides, prop::collection::vec(any::<Index>(), 1..4), any::<u64>()).prop_map(
        |((rows, cols), dice, seed)| {
            let whole = Board::new(rows, cols).unwrap();
            let squares: Vec<Square> = whole.squares().collect();
            let start = *dice[0].get(&squares);
            let board = whole
                .with_holes(dice.iter().map(|die| *die.get(&squares)).filter(|&s| s != start))
                .unwrap();
            let route =
                Rule::new().with_tie_break(TieBreak::Random(seed)).route(&board, &[start]).unwrap();
            (board, route)
        },
    )
}

fn written(board: &Board, route: &Route, format: Format) -> String {
    let (mut text, route) = (Vec::new(), Some(route.clone()));
    report::answer(
        &mut text,
        format,
        &Answer { board: board.clone(), route, source: Source::Rule },
    )
    .unwrap();
    String::from_utf8(text).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_solve_writes_is_read_back(
        (board, route) in routes(),
        format in select(vec![Format::Grid, Format::Text, Format::Arrows]),
    ) {
        let text = written(&board, &route, format);
        let verdict = Judge { board: Some(board), ..Judge::default() }.check(&text).unwrap();
        prop_assert_eq!(&verdict.path, route.squares());
        prop_assert_eq!((verdict.fault.is_none(), verdict.is_closed()), (route.is_tour(), route.is_closed()));
    }

    #[test]
    fn a_glance_never_says_yes_where_a_check_says_no(
        (board, route) in routes(),
        (place, byte) in (any::<Index>(), select(&b"ab1290 n"[..])),
        (is_spoiled, is_given) in any::<(bool, bool)>(),
    ) {
        let mut line = written(&board, &route, Format::Text).trim().to_owned().into_bytes();
        if is_spoiled {
            *place.get_mut(&mut line) = byte;
        }
        let line = String::from_utf8(line).unwrap();
        let is_plain_tour = route.is_tour() && is_given && !is_spoiled && board.cols() <= 26;
        let judge = Judge { board: Some(board).filter(|_| is_given), ..Judge::default() };
        match judge.glance(&line) {
            Some(is_closed) => {
                let verdict = judge.check(&line).unwrap();
                prop_assert_eq!((verdict.is_closed(), verdict.fault), (is_closed, None));
            }
            None => prop_assert!(!is_plain_tour),
        }
    }

    #[test]
    fn any_text_gives_an_error_or_a_legal_path(
        text in prop_oneof![
            "[a-cNx0-4 ,.#\n()\\[\\]>;:|-]{0,40}",
            "([0-9#.]{1,2}[ \n]){0,20}",
            prop::collection::vec(any::<u8>(), 0..40).prop_map(|b| String::from_utf8_lossy(&b).into_owned()),
        ],
        board in select(vec!["", "3x4"]),
        form in select(vec![None, Some(Form::List), Some(Form::Grid)]),
    ) {
        match (Judge { form, ..judge(board) }).check(&text) {
            Ok(verdict) if verdict.path.is_empty() => prop_assert!(verdict.fault.is_some()),
            Ok(verdict) => {
                let is_tour = Route::new(&verdict.board, verdict.path.clone())?.is_tour();
                prop_assert!(is_tour || !verdict.to_string().contains("tour from"));
            }
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
