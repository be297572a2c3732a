//! Random questions.

use std::ops::ControlFlow;

use destrier::{
    BigUint, Board, Counts, Kind, Lister, Piece, Question, Square, Tours, Unwatched, Wrap,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::judge::Judge;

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

/// A question for any piece and wrap, small enough for its judge: on a board with so few paths
/// that all can be walked. Sides of 1 and 2, odd wraps and pieces that keep their colour all come.
pub(crate) fn cases() -> impl Strategy<Value = (Judge, Question)> {
    let named = [(1, 2), (0, 1), (1, 1), (1, 3), (2, 3), (0, 2), (2, 2), (0, 3)];
    let leap = prop_oneof![3 => select(named.to_vec()), 1 => (0..6_u16, 1..8_u16)];
    let leaps = prop_oneof![
        4 => prop::collection::vec(leap, 1..4),
        1 => Just(vec![(1, 2)]),
        1 => Just(vec![(0, 1), (1, 1)]),
    ];
    let side = || prop_oneof![4 => 1..7_u16, 1 => 7..14_u16];
    let joined = select(vec![[false; 2], [false; 2], [true, false], [false, true], [true; 2]]);
    let kinds = select(vec![Kind::All, Kind::All, Kind::Open, Kind::Closed]);
    let dice = prop::collection::vec(any::<Index>(), 40);
    (side(), side(), leaps, joined, kinds, dice).prop_map(
        |(rows, cols, leaps, joined, kind, dice)| {
            let squares = (0..rows).flat_map(|row| (0..cols).map(move |col| Square::new(row, col)));
            let (squares, starts, played) = (squares.collect(), Vec::new(), Vec::new());
            let whole =
                Judge { rows, cols, leaps, joined, squares, starts, played, end: None, kind };
            let judge = narrowed(whole, &dice);
            let question = question_of(&judge);
            (judge, question)
        },
    )
}

/// Most boards are cut down to the squares of a random path, so that they have tours.
fn narrowed(mut judge: Judge, dice: &[Index]) -> Judge {
    const MOST_SPARE_LINKS: usize = 12;
    let is_small = |judge: &Judge, squares: &[Square]| {
        let exits = |&from: &Square| squares.iter().filter(|&&to| judge.is_move(from, to)).count();
        squares.iter().map(exits).sum::<usize>() / 2 <= squares.len() + MOST_SPARE_LINKS
    };
    let mut path = vec![*dice[0].get(&judge.squares)];
    for die in &dice[16..] {
        let mut moves = judge.neighbours(path[path.len() - 1]);
        moves.retain(|next| {
            !path.contains(next) && is_small(&judge, &[&path, &[*next][..]].concat())
        });
        path.extend((!moves.is_empty()).then(|| *die.get(&moves)));
    }
    let spare = Some(*dice[1].get(&judge.squares)).filter(|_| dice[2].index(8) == 0);
    if judge.squares.len() > 24 || !is_small(&judge, &judge.squares) || dice[3].index(3) == 0 {
        judge.squares.retain(|square| path.contains(square) || spare == Some(*square));
    }
    match dice[4].index(4) {
        0 => judge.starts = vec![path[0], *dice[5].get(&path), *dice[6].get(&path)],
        1 => judge.played = path[..=dice[7].index(path.len()) / (1 + dice[8].index(3))].to_vec(),
        _ => {}
    }
    let end = [path[path.len() - 1], *dice[9].get(&path)].get(dice[10].index(6)).copied();
    judge.end = end.filter(|&end| judge.squares.len() == 1 || judge.possible_starts() != [end]);
    judge
}

/// What the library should be asked for the judge's tours.
pub(crate) fn question_of(judge: &Judge) -> Question {
    let wrap = match judge.joined {
        [false, false] => Wrap::None,
        [true, false] => Wrap::Rows,
        [false, true] => Wrap::Cols,
        [true, true] => Wrap::Both,
    };
    let whole = Board::new(judge.rows, judge.cols).unwrap();
    let holes: Vec<Square> = whole.squares().filter(|s| !judge.squares.contains(s)).collect();
    let piece = Piece::new(judge.leaps.iter().copied()).unwrap();
    let board = whole.with_holes(holes).unwrap().with_piece(piece).with_wrap(wrap);
    let mut question = Question::new(board).with_kind(judge.kind);
    if !judge.starts.is_empty() {
        question = question.with_starts(judge.starts.clone()).unwrap();
    } else if !judge.played.is_empty() {
        question = question.with_played(judge.played.clone()).unwrap();
    }
    judge.end.into_iter().try_fold(question, Question::with_end).unwrap()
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
    counts.by_start().map(|(start, tours)| (start, tours.clone())).collect()
}

pub(crate) fn by_ends(counts: &Counts) -> Vec<(Square, Square, u64)> {
    counts.by_ends().unwrap().map(|(start, end, tours)| (start, end, small(tours))).collect()
}

pub(crate) fn small(count: &BigUint) -> u64 {
    count.try_into().unwrap()
}

pub(crate) fn total(counts: &Counts) -> u64 {
    small(counts.tours().total())
}
