//! Counts up to symmetry, against the list of distinct tours and against published values.

use std::ops::ControlFlow;

use destrier::{Board, Counter, Kind, Lister, Question, Square, Unwatched};
use proptest::prelude::*;

use crate::common::{cases, questions, seeded};
use crate::wider::Published;

/// Returns how many classes there are.
fn assert_as_listed(question: &Question) -> u64 {
    let mut kinds = [0_u64; 2];
    let tally = |tour: &destrier::Route| {
        kinds[usize::from(tour.is_closed())] += 1;
        ControlFlow::Continue(())
    };
    let lines = Lister::new().distinct().list(question, &Unwatched, tally).unwrap();
    let classes = Counter::new().distinct().count(question, &Unwatched).unwrap();
    let open = (question.kind() != Kind::Closed).then(|| kinds[0].into());
    let closed = (question.kind() != Kind::Open).then(|| kinds[1].into());
    assert_eq!(
        (classes.tours().open().cloned(), classes.tours().closed().cloned()),
        (open, closed),
        "{question:?}"
    );
    lines
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_count_is_the_lines_of_the_list_for_any_piece_and_wrap((_, question) in cases()) {
        assert_as_listed(&question);
    }

    #[test]
    fn and_for_the_knight(question in questions(25)) {
        assert_as_listed(&question);
    }
}

/// Random holes leave few symmetries, so these boards have none, or only a hole in the middle.
#[test]
fn every_small_symmetric_board_is_counted_as_it_is_listed() {
    let mut classes = 0;
    for (rows, cols) in (1..=4).flat_map(|rows| (rows..=12 / rows).map(move |cols| (rows, cols))) {
        for piece in ["knight", "wazir", "king", "0:1,2:2"] {
            for wrap in ["none", "cols", "rows", "both"] {
                let text = format!("{rows}x{cols} piece={piece} wrap={wrap}");
                let board: Board = text.parse().unwrap();
                let ringed = board.clone().with_holes([Square::new(rows / 2, cols / 2)]);
                for board in [board].into_iter().chain(ringed) {
                    let links: usize = board.squares().map(|s| board.neighbours(s).count()).sum();
                    if links <= 48 {
                        classes += with_filters(board).iter().map(assert_as_listed).sum::<u64>();
                    }
                }
            }
        }
    }
    assert!(classes > 3000, "{classes}");
}

fn with_filters(board: Board) -> Vec<Question> {
    let squares: Vec<Square> = board.squares().collect();
    let (whole, first, last) = (Question::new(board), squares[0], squares[squares.len() - 1]);
    let from = whole.clone().with_starts([first, squares[squares.len() / 3]]).unwrap();
    let ending = [from.clone().with_end(last), whole.clone().with_end(first)];
    [whole, from].into_iter().chain(ending.into_iter().flatten()).collect()
}

#[test]
fn so_are_larger_ones_that_quarter_turns_and_shifts_keep() {
    for (board, kind) in [
        ("5x5", Kind::All),
        ("5x5 c3 piece=wazir", Kind::All),
        ("6x6", Kind::Closed),
        ("3x10", Kind::All),
        ("4x4 wrap=both", Kind::Closed),
        ("3x6 wrap=cols", Kind::All),
        ("3x5 piece=wazir wrap=both", Kind::All),
        ("4x6 piece=wazir wrap=cols", Kind::Closed),
        ("4x4 piece=king", Kind::Closed),
        ("3x3 piece=0:1,0:2 wrap=cols", Kind::All),
    ] {
        assert!(assert_as_listed(&Question::new(board.parse().unwrap()).with_kind(kind)) > 1);
    }
}

/// This piece links each square to all of its row and column. The board may be transposed and its
/// columns shifted, so its rows may be shifted too, and it has the symmetries of a torus.
#[test]
fn two_symmetries_of_a_square_cylinder_make_a_third() {
    let classes = |wrap: &str| {
        let board = format!("3x3 piece=0:1,0:2 wrap={wrap}").parse().unwrap();
        assert_as_listed(&Question::new(board))
    };
    assert_eq!(classes("cols"), classes("both"));
}

#[test]
fn distinct_counts_are_as_published() {
    let is_quick = |published: &Published| published.question.board().rows() < 8;
    let quick = Published::distinct().into_iter().filter(is_quick);
    assert_eq!(quick.map(|published| published.confirm(&Counter::new()).unwrap()).count(), 32);
}
