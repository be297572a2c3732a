//! Random questions, and a judge that shares no code with the engines.

use std::ops::ControlFlow;

use destrier::{Board, Counts, Kind, Lister, Question, Square, Tours, Unwatched};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub(crate) fn seeded(cases: u32) -> Config {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config {
        cases,
        max_global_rejects: cases,
        rng_seed: RngSeed::Fixed(36),
        failure_persistence: None,
        ..Config::default()
    }
}

pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// A random walk that leans, like Warnsdorff's, to squares with few exits, so that it is long.
fn wander(board: &Board, dice: &[Index]) -> Vec<Square> {
    let mut path = vec![*dice[0].get(&board.squares().collect::<Vec<Square>>())];
    for die in &dice[1..] {
        let free = |from: Square| board.neighbours(from).filter(|next| !path.contains(next));
        let mut moves: Vec<Square> = free(path[path.len() - 1]).collect();
        moves.sort_by_key(|&next| free(next).count());
        let lean = if die.index(16) < 13 { 0 } else { die.index(97) % moves.len().max(1) };
        let Some(&next) = moves.get(lean) else { break };
        path.push(next);
    }
    path
}

fn rectangles() -> impl Strategy<Value = Board> {
    let any = (1..=8_u16).prop_flat_map(|rows| (Just(rows), rows..=64 / rows));
    let small =
        select(vec![(1, 1), (2, 3), (3, 3), (3, 4), (3, 7), (3, 8), (4, 5), (4, 6), (5, 5)]);
    let roomy = select(vec![(5, 6), (6, 6), (5, 7), (6, 7), (7, 7), (8, 8), (3, 10), (4, 9)]);
    (prop_oneof![any, small, roomy], prop::bool::ANY).prop_map(|((rows, cols), turned)| {
        if turned { Board::new(cols, rows) } else { Board::new(rows, cols) }.unwrap()
    })
}

/// Questions with at most `most` squares to search, on rectangles of every shape. Most boards are
/// cut down to the squares of a random path, so that they have tours.
pub(crate) fn questions(most: usize) -> impl Strategy<Value = Question> {
    let dice = |count: usize| prop::collection::vec(any::<Index>(), count);
    let kinds = select(vec![Kind::All, Kind::All, Kind::Open, Kind::Closed]);
    (rectangles(), dice(64), dice(9), kinds).prop_map(move |(rectangle, steps, dice, kind)| {
        let mut path = wander(&rectangle, &steps);
        let played = [0, 0, 1 + dice[0].index(path.len()), path.len().saturating_sub(most)];
        let played = *dice[1].get(&played);
        path.truncate(played + most);
        let spare = *dice[2].get(&rectangle.squares().collect::<Vec<Square>>());
        let is_kept = |square: &Square| {
            rectangle.square_count() <= most && dice[3].index(2) == 0
                || path.contains(square)
                || *square == spare && dice[3].index(6) == 1
        };
        let holes: Vec<Square> = rectangle.squares().filter(|square| !is_kept(square)).collect();
        let whole = Question::new(rectangle.with_holes(holes).unwrap()).with_kind(kind);
        let question = match (played, dice[4].index(3)) {
            (0, 0) => whole
                .with_starts(
                    [path[0], *dice[5].get(&path), spare].into_iter().filter(|s| path.contains(s)),
                )
                .unwrap(),
            (0, _) => whole,
            _ => whole.with_played(path[..played].iter().copied()).unwrap(),
        };
        match dice[6].index(6) {
            0 => question.clone().with_end(path[path.len() - 1]).unwrap_or(question),
            1 => question.clone().with_end(*dice[7].get(&path)).unwrap_or(question),
            _ => question,
        }
    })
}

/// Calls `visit` with every path that extends `path`, itself included, in ascending order.
pub(crate) fn extend(board: &Board, path: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
    visit(path);
    let at = path[path.len() - 1];
    let mut moves: Vec<Square> = board.neighbours(at).filter(|next| !path.contains(next)).collect();
    moves.sort();
    for next in moves {
        path.push(next);
        extend(board, path, visit);
        path.pop();
    }
}

pub(crate) fn is_closed(tour: &[Square]) -> bool {
    tour.len() > 2
        && tour[0].row().abs_diff(tour[tour.len() - 1].row())
            * tour[0].col().abs_diff(tour[tour.len() - 1].col())
            == 2
}

/// Whether a path of knight's moves is one of the tours asked for.
pub(crate) fn answers(question: &Question, path: &[Square]) -> bool {
    path.len() == question.board().square_count()
        && question.starts().any(|start| start == path[0])
        && question.played().is_none_or(|played| path.starts_with(played.squares()))
        && question.end().is_none_or(|end| end == path[path.len() - 1])
        && question.kind() != if is_closed(path) { Kind::Open } else { Kind::Closed }
}

pub(crate) fn listed(lister: &Lister, question: &Question) -> Vec<Vec<Square>> {
    let mut tours = Vec::new();
    let keep = |tour: &destrier::Route| {
        tours.push(tour.squares().to_vec());
        ControlFlow::Continue(())
    };
    assert_eq!(lister.list(question, &Unwatched, keep).unwrap(), tours.len() as u64);
    tours
}

pub(crate) fn by_start(counts: &Counts) -> Vec<(Square, Tours)> {
    counts.by_start().collect()
}

pub(crate) fn by_ends(counts: &Counts) -> Vec<(Square, Square, u64)> {
    counts.by_ends().unwrap().collect()
}
