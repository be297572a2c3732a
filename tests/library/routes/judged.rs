//! `solve`, `hint`, `compare` and the longest path, for any piece and wrap, against the judge.

use std::collections::BTreeSet;

use destrier::*;
use proptest::prelude::*;

use super::scores;
use crate::common::*;
use crate::judge::Judge;

/// The squares of the longest path that begins with `played`.
fn longest_after(judge: &Judge, played: &[Square]) -> usize {
    let mut most = 0;
    judge.extend(played, &mut |path| most = most.max(path.len()));
    most
}

/// The moves that the plain rule allows after `path`.
fn allowed(judge: &Judge, path: &[Square]) -> Vec<Square> {
    let exits = |from: Square| judge.neighbours(from).into_iter().filter(|s| !path.contains(s));
    let fewest = exits(path[path.len() - 1]).map(|next| exits(next).count()).min();
    exits(path[path.len() - 1]).filter(|&next| Some(exits(next).count()) == fewest).collect()
}

/// Every path of the plain rule that begins with `path`, and its chance.
fn tie_paths(judge: &Judge, path: &[Square]) -> Vec<(Vec<Square>, f64)> {
    let moves = allowed(judge, path);
    let onward = moves.iter().flat_map(|&next| tie_paths(judge, &[path, &[next]].concat()));
    let paths: Vec<_> = onward.map(|(path, chance)| (path, chance / moves.len() as f64)).collect();
    if moves.is_empty() { vec![(path.to_vec(), 1.0)] } else { paths }
}

fn permutations(digits: u8) -> Vec<Vec<u8>> {
    (1..=digits).fold(vec![Vec::new()], |orders, digit| {
        let insert = |order: &Vec<u8>, at: usize| [&order[..at], &[digit], &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=order.len()).map(move |at| insert(order, at))).collect()
    })
}

fn moves_of(judge: &Judge) -> usize {
    let ways = |(a, b): (i32, i32)| [(a, b), (a, -b), (-a, b), (-a, -b)];
    let leaps = judge.leaps.iter().map(|&(a, b)| (i32::from(a), i32::from(b)));
    leaps.flat_map(|(a, b)| [(a, b), (b, a)]).flat_map(ways).collect::<BTreeSet<_>>().len()
}

/// The same judge, with other squares played.
fn after(judge: &Judge, played: &[Square]) -> Judge {
    Judge { starts: Vec::new(), played: played.to_vec(), ..judge.clone() }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn solve_finds_a_tour_just_when_the_judge_does((judge, question) in cases()) {
        let solution = solve(&question, &Rule::new(), &Unwatched)?;
        prop_assert_eq!(solution.tour().is_some(), !judge.tours().is_empty());
        prop_assert!(solution.tour().is_none_or(|tour| judge.answers(tour.squares())));
    }

    #[test]
    fn no_reason_bars_a_start_that_has_a_tour((judge, question) in cases()) {
        let starts: BTreeSet<Square> = judge.tours().iter().map(|tour| tour[0]).collect();
        prop_assert!(starts.iter().all(|&start| question.reason(start).is_none()));
    }

    #[test]
    fn the_longest_path_is_the_judges((judge, question) in cases()) {
        let opening = |start: Square| if judge.played.is_empty() { vec![start] } else { judge.played.clone() };
        let openings: Vec<Vec<Square>> = judge.possible_starts().into_iter().map(opening).collect();
        let most = openings.iter().map(|played| longest_after(&judge, played)).max().unwrap();
        let (longest, at_most) = longest_path(&question, &Unwatched)?;
        let path = longest.squares();
        prop_assert_eq!([path.len(), at_most], [most; 2]);
        prop_assert!(judge.is_path(path) && openings.iter().any(|played| path.starts_with(played)));
    }

    #[test]
    fn hints_count_the_judges_tours_and_blame_the_first_fatal_move((judge, _) in cases(), dice in any::<[u8; 8]>()) {
        let mut played = if judge.played.is_empty() { vec![judge.possible_starts()[0]] } else { judge.played.clone() };
        let moves = |played: &[Square]| {
            Vec::from_iter(judge.neighbours(played[played.len() - 1]).into_iter().filter(|s| !played.contains(s)))
        };
        for &die in &dice[..usize::from(dice[0] % 8)] {
            let moves = moves(&played);
            played.extend(moves.get(usize::from(die) % moves.len().max(1)));
        }
        let judge = Judge { end: judge.end.filter(|&end| end != played[0]), ..judge.clone() };
        let tours = |played: &[Square]| after(&judge, played).tours().len() as u64;
        let hints = hint(&question_of(&after(&judge, &played)), &Unwatched)?;
        let expected = moves(&played).into_iter().map(|next| (next, tours(&[&played, &[next][..]].concat())));
        prop_assert_eq!(
            Vec::from_iter(hints.moves().map(|(next, can_finish)| (next, can_finish, hints.tours_by(next)))),
            Vec::from_iter(expected.map(|(next, tours)| (next, Some(tours > 0), Some(tours))))
        );
        let alive = (1..=played.len()).take_while(|&length| tours(&played[..length]) > 0).count();
        prop_assert_eq!(hints.can_finish, Some(alive == played.len()));
        prop_assert_eq!(hints.fatal.map(|(index, _)| index), (alive < played.len()).then_some(alive));
        match hints.fatal {
            Some((index, Some(instead))) => prop_assert!(tours(&[&played[..index], &[instead]].concat()) > 0),
            Some((index, None)) => prop_assert_eq!(index, 0),
            None => {}
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn comparisons_have_the_judges_lengths_and_ties((judge, question) in cases()) {
        let (scores, all) = (scores(&question), judge.squares.len());
        prop_assert_eq!(Vec::from_iter(scores.iter().map(|score| score.start)), judge.possible_starts());
        for score in scores {
            let (start, paths) = (score.start, tie_paths(&judge, &[score.start]));
            let ([greedy, longest], ties) = (score.routes().unwrap(), score.ties.as_ref().unwrap());
            let (worst, best) = (&ties.worst, &ties.best);
            for route in [greedy, worst, best] {
                prop_assert!(paths.iter().any(|(path, _)| path == route.squares()));
            }
            prop_assert!(judge.is_path(longest.squares()) && longest.start() == start);
            prop_assert_eq!(score.longest_squares(), Some(longest_after(&judge, &[start])));
            let (lengths, tours) = (paths.iter().map(|p| p.0.len()), paths.iter().filter(|p| p.0.len() == all));
            prop_assert_eq!([ties.paths, ties.tours], [paths.len(), tours.clone().count()].map(|n| n as u64));
            prop_assert_eq!(Some(worst.squares().len()), lengths.clone().min());
            prop_assert_eq!(Some(best.squares().len()), lengths.max());
            prop_assert!((ties.chance - tours.map(|tour| tour.1).sum::<f64>()).abs() < 1e-9);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_orders_succeeding_are_those_that_finish_one_by_one((judge, question) in cases()) {
        let (board, moves) = (question.board(), moves_of(&judge));
        let start = judge.squares[judge.squares.len() - 1];
        let scores = scores(&Question::new(board.clone()).with_starts([start])?);
        let route = |order: &[u8]| Rule::new().with_move_order(order)?.route(board, &[start], &Unwatched);
        let expected = (moves <= 8).then(|| {
            permutations(moves as u8).iter().filter(|order| route(order).unwrap().is_tour()).count() as u32
        });
        prop_assert_eq!(scores[0].ties.as_ref().and_then(|ties| ties.orders), expected);
        for order in [&[2, 1, 4, 3][..], &[8, 7, 6, 5, 4, 3, 2, 1]] {
            prop_assert_eq!(route(order).is_ok(), order.len() == moves);
        }
    }
}
