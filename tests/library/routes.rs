//! Longest paths, Warnsdorff's rule and `solve`, against unpruned search.

mod judged;
mod large;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use destrier::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::*;
use crate::judge::Judge;

/// Stops a search after it has asked this many times.
struct StopAfter(AtomicU32);

impl Watcher for StopAfter {
    fn should_stop(&self) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err()
    }
}

fn from(rows: u16, cols: u16, start: &str) -> Question {
    let board = Board::new(rows, cols).unwrap();
    Question::new(board.clone()).with_starts(board.square(start)).unwrap()
}

fn length(route: &Route) -> usize {
    route.squares().len()
}

/// The plain rule's rows, with their paths.
fn scores(question: &Question) -> Vec<Score> {
    let comparison =
        Comparer::new(Rule::new()).with_paths().by_start(question, &Unwatched).unwrap();
    assert!(comparison.is_whole());
    comparison.scores().unwrap().to_vec()
}

/// The answer, whose tour is checked by a judge.
fn solved(question: &Question) -> Solution {
    let solution = solve(question, &Rule::new(), &StopAfter(1_000_000.into())).unwrap();
    let (board, wrap) = (question.board(), question.board().wrap());
    let judge = Judge {
        rows: board.rows(),
        cols: board.cols(),
        leaps: board.piece().leaps().collect(),
        joined: [wrap.joins_rows(), wrap.joins_cols()],
        squares: board.squares().collect(),
        starts: question.starts().collect(),
        played: question.played().map_or(Vec::new(), |played| played.squares().to_vec()),
        end: question.end(),
        kind: question.kind(),
    };
    assert!(solution.tour().is_none_or(|tour| judge.answers(tour.squares())), "{board}");
    solution
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_longest_path_is_that_of_unpruned_search(
        (rows, cols) in select(vec![(2, 9), (3, 3), (3, 7), (4, 4), (4, 6), (6, 4), (5, 5), (5, 6), (4, 7)]),
        dice in prop::collection::vec(any::<Index>(), 1..10),
    ) {
        let whole = Board::new(rows, cols).unwrap();
        let squares: Vec<Square> = whole.squares().collect();
        let start = *dice[0].get(&squares);
        let holes = dice.iter().map(|die| *die.get(&squares)).filter(|&hole| hole != start);
        let board = whole.with_holes(holes).unwrap();
        prop_assume!(board.square_count() <= 24);
        let mut most = 0;
        extend(&board, &mut vec![start], &mut |path| most = most.max(path.len()));
        let (longest, at_most) = longest_path(&Question::new(board.clone()).with_starts([start])?, &Unwatched)?;
        prop_assert_eq!((length(&longest), at_most, longest.start()), (most, most, start));
        prop_assert!(Route::new(&board, longest.squares().to_vec()).is_ok());
    }

    #[test]
    fn solve_finds_a_tour_just_when_there_is_one(question in questions(34)) {
        let tours = total(&Counter::new().count(&question, &Unwatched)?);
        prop_assert_eq!(solved(&question).tour().is_some(), tours > 0);
    }
}

#[test]
fn the_inner_lines_of_four_wide_boards_fall_one_short() {
    for cols in [5, 6, 7, 16] {
        let (longest, at_most) = longest_path(&from(4, cols, "b2"), &Unwatched).unwrap();
        assert_eq!([length(&longest), at_most], [4 * usize::from(cols) - 1; 2]);
    }
}

#[test]
fn a_stopped_search_gives_bounds_and_never_a_no() {
    let (longest, at_most) = longest_path(&from(4, 7, "b2"), &StopAfter(0.into())).unwrap();
    assert!(length(&longest) < 27 && at_most == 27);
    assert!(matches!(
        solve(&from(5, 5, "c5"), &Rule::new(), &StopAfter(1.into())),
        Err(Error::Stopped)
    ));
    for engine in [Engine::Walk, Engine::Naive] {
        let counted =
            Counter::new().with_engine(engine).count(&from(8, 8, "a1"), &StopAfter(5.into()));
        assert!(matches!(counted, Err(Error::Stopped)));
    }
}

#[test]
fn the_rule_fails_where_it_is_known_to() {
    let failures = |side: u16, rule: Rule| {
        let board = Board::new(side, side).unwrap();
        let routes = board.squares().map(|start| rule.route(&board, &[start], &Unwatched).unwrap());
        let failed = routes.filter(|route| !route.is_tour());
        failed
            .map(|route| (board.name(route.start()).to_string(), length(&route)))
            .collect::<Vec<_>>()
    };
    assert_eq!([7, 8].map(|side| failures(side, Rule::new()).len()), [49 - 20, 64 - 61]);
    let other_order = Rule::new().with_move_order(&[1, 5, 6, 7, 8, 4, 3, 2]).unwrap();
    assert_eq!(failures(6, other_order), [("c4".to_owned(), 34)]);
}

#[test]
fn each_tie_break_picks_its_own_favourite_among_the_fewest_exits() {
    let board = Board::new(7, 8).unwrap();
    for tie_break in [TieBreak::Pohl, TieBreak::Centre, TieBreak::Random] {
        let route = Rule::new()
            .with_tie_break(tie_break)
            .with_seed(5)
            .route(&board, &[Square::new(3, 3)], &Unwatched)
            .unwrap();
        assert_ne!(route, Rule::new().route(&board, &[route.start()], &Unwatched).unwrap());
        for played in (1..length(&route)).map(|steps| &route.squares()[..steps]) {
            let exits = |from: Square| board.neighbours(from).filter(|next| !played.contains(next));
            let score = |to: Square| {
                let far =
                    (2 * i32::from(to.row()) - 6).pow(2) + (2 * i32::from(to.col()) - 7).pow(2);
                let further = exits(to).flat_map(exits).count() as i32;
                let second = [(TieBreak::Pohl, further), (TieBreak::Centre, -far)];
                (
                    exits(to).count(),
                    second.into_iter().find(|&(which, _)| which == tie_break).map(|s| s.1),
                )
            };
            let best = exits(played[played.len() - 1]).map(score).min();
            assert_eq!(Some(score(route.squares()[played.len()])), best);
        }
    }
}

#[test]
fn a_tiny_cache_of_ties_changes_nothing() {
    let (comparer, question) =
        (Comparer::new(Rule::new()), Question::new(Board::new(5, 6).unwrap()));
    assert_eq!(
        comparer.by_start(&question, &Limits::new().with_memory(0)).unwrap(),
        comparer.by_start(&question, &Unwatched).unwrap()
    );
}

#[test]
fn large_boards_get_tours_of_every_kind_and_end() {
    for (rows, cols) in [(3, 30), (30, 3), (5, 14), (9, 10), (6, 101), (60, 60)] {
        let (board, corner) = (Board::new(rows, cols).unwrap(), Square::new(rows - 1, 0));
        let whole = Question::new(board.clone());
        let far = board.squares().filter(|s| (s.row() + s.col() + rows) % 2 == 0).last().unwrap();
        for question in [
            whole.clone().with_kind(Kind::Closed),
            whole.clone().with_kind(Kind::Open).with_end(corner).unwrap(),
            whole.clone().with_starts([corner]).unwrap().with_end(far).unwrap(),
            whole.with_played([corner, Square::new(rows - 2, 2)]).unwrap().with_kind(Kind::Closed),
        ] {
            assert!(solved(&question).tour().is_some(), "{rows}x{cols}");
        }
    }
}

#[test]
fn each_kind_of_impossibility_is_named() {
    let whole = Board::new(11, 11).unwrap();
    let named =
        |names: &str| Vec::from_iter(names.split(' ').filter_map(|name| whole.square(name)));
    let holed = |holes: &str| Question::new(whole.clone().with_holes(named(holes)).unwrap());
    // The corner a1 has only b3 and c2 for neighbours. Without their others, so has d4.
    let diamond = holed("b5 c6 e6 f5 f3 e2 a11 k11 k1 i11 k9 g11 k7").with_kind(Kind::Closed);
    let round_the_corner =
        holed("f6 h8").with_starts(named("b3")).unwrap().with_end(named("c2")[0]);
    for (question, reason) in [
        (from(101, 101, "b1"), Reason::Colours),
        (from(101, 101, "a1").with_kind(Kind::Closed), Reason::OddCycle),
        (from(4, 500, "c2"), Reason::FourWide),
        (from(3, 8, "a1").with_kind(Kind::Closed), Reason::Schwenk),
        (Question::new(whole.clone()).with_end(named("b1")[0]).unwrap(), Reason::EndColour),
        (from(4, 4, "a1"), Reason::Exhausted),
        (holed("b3").with_kind(Kind::Closed), Reason::Colours),
        (holed("b3 e5 g5").with_kind(Kind::Closed), Reason::DeadEnd(named("a1")[0])),
        (diamond, Reason::ShortCircuit),
        (round_the_corner.unwrap(), Reason::ShortCircuit),
    ] {
        assert_eq!(solved(&question), Solution::Impossible(reason));
    }
}

#[test]
fn each_reason_is_named_where_it_holds() {
    let board: Board = "6".parse().unwrap();
    let at = |name: &str| board.square(name).unwrap();
    let played = |text: &str, names: &str| {
        Question::new(text.parse().unwrap()).with_played(names.split(' ').map(at)).unwrap()
    };
    let ending = |question: Question, end: &str| question.with_end(at(end)).unwrap();
    for (question, reason, words) in [
        (played("6 a6 f1", "a1"), Reason::Colours, "do not pair up"),
        (ending(played("6", "a1"), "c1"), Reason::EndColour, "the wrong one"),
        (played("6 a6", "a1").with_kind(Kind::Closed), Reason::OddCycle, "an even number"),
        (ending(played("6", "a1").with_kind(Kind::Open), "b3"), Reason::NoEnd, "no square is left"),
        (ending(played("6", "a1 b3 c5"), "b3"), Reason::EndPlayed(at("b3")), "b3, is already"),
        (played("6", "b3 d4 c2 e3"), Reason::Unreachable(at("a1")), "a1 cannot be reached"),
        (
            played("6", "b3 c5").with_kind(Kind::Closed).with_end(at("d4")).unwrap(),
            Reason::DeadEnd(at("a1")),
            "a1 is a dead end",
        ),
        (played("6 b3 e3", "c3"), Reason::DeadEnds(at("a1"), at("f1")), "a1 and f1 are both"),
        (played("6x4", "b2"), Reason::FourWide, "four wide"),
        (played("6", "b3 d4 c2"), Reason::CutOff(at("a1")), "a1 can be entered only"),
    ] {
        assert_eq!(question.reason(question.starts().next().unwrap()), Some(reason));
        assert!(reason.describe(&board).contains(words), "{reason:?}");
        assert_eq!(total(&Counter::new().count(&question, &Unwatched).unwrap()), 0);
    }
}

#[test]
fn the_knights_theorems_bind_no_other_piece_or_wrap() {
    for text in ["4x6 wrap=both", "4x4 piece=wazir", "3x4 piece=king", "4x20 wrap=both"] {
        let closed = Question::new(text.parse().unwrap()).with_kind(Kind::Closed);
        assert!(
            solved(&closed.with_starts([Square::new(1, 1)]).unwrap()).tour().is_some(),
            "{text}"
        );
    }
}
