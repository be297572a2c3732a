//! Seeded tests of any piece, wrap and holes, in every layout.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::layouts::{Cells, Place, Steps};
use super::{Form, Judge, Verdict};
use crate::board::{Board, Piece, Route, Square, Wrap};
use crate::solve::rule::{Rule, TieBreak};

/// A route of the rule on a board with up to two holes.
fn routes(sides: impl Strategy<Value = (u16, u16)>) -> impl Strategy<Value = (Board, Route)> {
    let pieces = select(vec!["knight", "knight", "king", "wazir", "0:3,2:2,1:2"]);
    let wraps = select(vec![Wrap::None, Wrap::None, Wrap::Cols, Wrap::Both]);
    let dice = prop::collection::vec(any::<Index>(), 1..4);
    (sides, pieces, wraps, dice, any::<u64>()).prop_map(
        |((rows, cols), piece, wrap, dice, seed)| {
            let whole = Board::new(rows, cols).unwrap().with_piece(piece.parse().unwrap());
            let squares: Vec<Square> = whole.squares().collect();
            let start = *dice[0].get(&squares);
            let holes = dice.iter().map(|die| *die.get(&squares)).filter(|&hole| hole != start);
            let board = whole.with_wrap(wrap).with_holes(holes).unwrap();
            let rule = Rule::new().with_tie_break(TieBreak::Random).with_seed(seed);
            let route = rule.route(&board, &[start], &crate::Unwatched).unwrap();
            (board, route)
        },
    )
}

fn any_routes() -> impl Strategy<Value = (Board, Route)> {
    routes(prop_oneof![20 => (1..10_u16, 1..10_u16), 1 => (1..6_u16, 360..420_u16)])
}

/// A tour, on a board whose holes are the squares that the rule did not reach.
fn tours() -> impl Strategy<Value = (Board, Vec<Place>)> {
    routes((4..9_u16, 4..9_u16)).prop_filter_map("too many holes", |(board, route)| {
        let missed = Vec::from_iter(board.squares().filter(|s| !route.squares().contains(s)));
        let board = board.with_holes(missed).unwrap();
        let places = route.squares().iter().map(|s| (s.row().into(), s.col().into())).collect();
        (board.holes().count() < 3).then_some((board, places))
    })
}

fn squares(places: &[Place]) -> Vec<Square> {
    places.iter().map(|&(row, col)| Square::new(row as u16, col as u16)).collect()
}

fn size(board: &Board) -> Place {
    (board.rows().into(), board.cols().into())
}

fn cells(board: &Board, places: &[Place]) -> Vec<Vec<Option<usize>>> {
    let mut cells = vec![vec![None; board.cols().into()]; board.rows().into()];
    places.iter().zip(1..).for_each(|(&(row, col), step)| cells[row][col] = Some(step));
    cells
}

/// A judge who knows the board, and if the text can show all of it, one who does not.
fn judges(board: &Board, hole: Option<&str>) -> Vec<Judge> {
    let unaware = Judge::new().with_piece(board.piece()).with_wrap(board.wrap());
    let unaware = hole.into_iter().fold(unaware, Judge::with_hole_char);
    let unaware = (hole.is_some() || !board.has_holes()).then_some(unaware);
    [Judge::new().with_board(board.clone())].into_iter().chain(unaware).collect()
}

fn is_passed(judge: &Judge, text: &str) -> bool {
    judge.check_all(text).iter().all(|outcome| outcome.as_ref().is_ok_and(Verdict::passes))
}

fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_tour_is_read_in_every_layout((board, places) in tours()) {
        let lists = Steps(&places, size(&board)).lists().into_iter().map(|text| (None, text));
        let grids = Cells(&cells(&board, &places)).grids().into_iter();
        for (hole, text) in lists.chain(grids.map(|(hole, text)| (Some(hole), text))) {
            for judge in judges(&board, hole) {
                match judge.check(&text) {
                    Ok(verdict) => prop_assert!(
                        verdict.is_tour() && verdict.path() == squares(&places),
                        "{verdict} {:?} on {board}:\n{text}", verdict.notes()
                    ),
                    // Indices in rows can be nearly a grid, and with other moves a tour on two widths.
                    Err(error) => prop_assert!(
                        (!board.is_flat_knight() || text.contains(", \n"))
                            && hole.is_none()
                            && error.to_string().contains("list of the numbers of squares"),
                        "{error} on {board}:\n{text}"
                    ),
                }
            }
        }
    }

    #[test]
    fn one_wrong_step_in_a_list_never_passes(
        (board, mut places) in tours(),
        (one, other, slip) in (any::<Index>(), any::<Index>(), 0..4),
    ) {
        let (one, other) = (one.index(places.len()), other.index(places.len()));
        match slip {
            0 => places.swap(one, other),
            1 => places[one] = places[other],
            2 => drop(places.remove(one)),
            _ => places.insert(one + 1, places[other]),
        }
        let path = squares(&places);
        let closed = path.strip_suffix(&path[..1]).unwrap_or(&path);
        prop_assume!(!Route::new(&board, closed.to_vec()).is_ok_and(|route| route.is_tour()));
        for text in Steps(&places, size(&board)).lists() {
            for judge in judges(&board, None) {
                prop_assert!(!is_passed(&judge, &text), "on {board}:\n{text}");
            }
        }
    }

    #[test]
    fn squares_without_numbers_are_no_holes_unless_someone_says_so((board, places) in tours()) {
        prop_assume!(board.has_holes());
        let unaware = Judge::new().with_piece(board.piece()).with_wrap(board.wrap());
        let whole = Board::new(board.rows(), board.cols()).unwrap();
        let whole = Judge::new().with_board(whole.with_piece(board.piece()).with_wrap(board.wrap()));
        // A single 0 is the first step if it can be.
        for (hole, text) in Cells(&cells(&board, &places)).grids().into_iter().filter(|g| g.0 != "0") {
            let is_cross = hole == "X" && board.holes().count() == 1;
            prop_assert!(is_cross || !is_passed(&whole, &text), "{text}");
            prop_assert!(is_cross || is_passed(&unaware, &text) == (hole == "#"), "{text}");
        }
    }

    #[test]
    fn one_wrong_step_in_a_grid_never_passes(
        (board, mut places) in tours(),
        (one, other, is_swap) in (any::<Index>(), any::<Index>(), any::<bool>()),
    ) {
        let (one, wrong) = (one.index(places.len()), other.index(places.len() + 2) + 1);
        let mut grid = cells(&board, &places);
        if is_swap {
            let other = other.index(places.len());
            places.swap(one, other);
            prop_assume!(Route::check(&board, &squares(&places)).is_err());
            grid = cells(&board, &places);
        } else {
            prop_assume!(wrong != one + 1);
            grid[places[one].0][places[one].1] = Some(wrong);
        }
        for (hole, text) in Cells(&grid).grids() {
            for judge in judges(&board, Some(hole)) {
                prop_assert!(!is_passed(&judge, &text), "on {board}:\n{text}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[cfg(feature = "report")]
    #[test]
    fn whatever_solve_writes_is_read_back((board, route) in any_routes(), format in any::<Index>()) {
        use crate::report::Format::{Arrows, Csv, Grid, Json, Text};
        let (format, mut text) = (*format.get(&[Grid, Text, Arrows, Csv, Json]), Vec::new());
        crate::report::route(&mut text, format, &route).unwrap();
        let text = String::from_utf8(text).unwrap();
        let judge = if format == Json { Judge::new() } else { Judge::new().with_board(board.clone()) };
        let verdict = judge.check(&text).map_err(|e| TestCaseError::fail(format!("{e}:\n{text}")))?;
        prop_assert_eq!((verdict.board(), verdict.path()), (&board, route.squares()), "{}", text);
        prop_assert_eq!((verdict.is_tour(), verdict.is_closed()), (route.is_tour(), route.is_closed()));
    }

    #[test]
    fn a_quick_check_never_says_yes_where_a_check_says_no(
        (board, route) in any_routes(),
        (place, byte) in (any::<Index>(), select(&b"ab1290 n"[..])),
        (is_spoiled, is_given) in any::<(bool, bool)>(),
    ) {
        let mut line = route.to_string().into_bytes();
        if is_spoiled {
            *place.get_mut(&mut line) = byte;
        }
        let line = String::from_utf8(line).unwrap();
        let is_known = is_given || !board.has_holes();
        let is_plain_tour = route.is_tour() && is_known && !is_spoiled && board.cols() <= 26;
        let judge = &judges(&board, Some("#"))[usize::from(!is_given)];
        let mut quick_check = judge.quick_check();
        // A line of another size leaves nothing behind.
        quick_check("a1 b3 c5");
        match quick_check(&line) {
            Some(is_closed) => {
                let verdict = judge.check(&line).unwrap();
                prop_assert_eq!((verdict.passes(), verdict.is_closed()), (true, is_closed));
            }
            None => prop_assert!(!is_plain_tour),
        }
    }

    #[test]
    fn any_text_gives_a_legal_path_or_an_error_in_its_place(
        text in prop_oneof![
            "[a-cNxy0-4 ,.#\n()\\[\\]>;:|=-]{0,40}",
            "([0-9#.x-]{1,2}[ \n]{1,3}){0,20}",
            "([0-3#*_-]?[,|\t\n ]){0,24}",
            "(row|col|step|x|y|a1|[0-3]|[0-3]|,|\n| |:){0,40}",
            r#"(\[|\]|\{|\}|"x":|"y":|"path":|"a1"|[0-3]|,|\n){0,20}"#,
            r"(<td>|<tr>|</table>|<|&|é|;|\\\\|\\begin|\{|\}|\[|[0-3]|\r|\n){0,20}",
            prop::collection::vec(any::<u8>(), 0..40).prop_map(|b| String::from_utf8_lossy(&b).into_owned()),
        ],
        board in select(vec!["", "3x4"]),
        hole in select(vec![None, None, Some(" "), Some("-"), Some("0"), Some("|")]),
        piece in select(vec![Piece::KNIGHT, "king".parse().unwrap()]),
        form in select(vec![None, None, Some(Form::List), Some(Form::Grid), Some(Form::Indices)]),
    ) {
        let judge = form.into_iter().fold(super::judge(board).with_piece(piece), Judge::with_form);
        let lines = 1..=text.matches(['\n', '\r']).count() as u64 + 1;
        let judge = hole.into_iter().fold(judge, Judge::with_hole_char);
        if let Ok((question, _)) = judge.read_clues(&text) {
            prop_assert!(question.clues().is_some());
        }
        if let Ok(map) = crate::read::read_map(&text, hole) {
            prop_assert!(map.start().is_none_or(|start| map.board().contains(start)));
        }
        for outcome in judge.check_all(&text) {
            match outcome {
                Ok(verdict) => {
                    let route = Route::new(verdict.board(), verdict.path().to_vec());
                    prop_assert_eq!(route.is_ok(), !verdict.path().is_empty());
                    let is_tour = route.is_ok_and(|route| route.is_tour());
                    prop_assert!(is_tour || !verdict.to_string().contains("tour from"));
                    prop_assert!(lines.contains(&verdict.line()));
                }
                Err(error) => {
                    prop_assert!(matches!(error, crate::Error::Invalid(_)), "{error}");
                }
            }
        }
    }
}
