//! Any piece and any wrap, against the judge.

use std::collections::BTreeSet;

use destrier::{Counter, Engine, Lister, Route, Square, Unwatched};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::*;

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn moves_and_paths_are_the_judges(
        (judge, question) in cases(),
        dice in prop::collection::vec(any::<Index>(), 1..5),
    ) {
        let board = question.board();
        prop_assert_eq!(&board.to_string().parse::<destrier::Board>()?, board);
        for &from in &judge.squares {
            let mut near: Vec<Square> = board.neighbours(from).collect();
            near.sort();
            prop_assert_eq!(near, judge.neighbours(from));
            prop_assert!(judge.squares.iter().all(|&to| board.is_move(from, to) == judge.is_move(from, to)));
        }
        let path: Vec<Square> = dice.iter().map(|die| *die.get(&judge.squares)).collect();
        prop_assert_eq!(Route::new(board, path.clone()).is_ok(), judge.is_path(&path));
    }

    #[test]
    fn every_engine_counts_the_judges_tours((judge, question) in cases(), threads in 1..=3_usize) {
        let truth = judge.by_ends();
        let from = |start: Square, is_closed: bool| -> u64 {
            let closes = |end: Square| judge.squares.len() > 2 && judge.is_move(start, end);
            truth.iter().filter(|row| row.0 == start && closes(row.1) == is_closed).map(|row| row.2).sum()
        };
        let starts: Vec<_> =
            judge.possible_starts().into_iter().map(|s| (s, from(s, false), from(s, true))).collect();
        for engine in [Engine::Auto, Engine::Walk, Engine::Naive, Engine::Sweep] {
            let counter = Counter::new().with_engine(engine);
            let counts = on_threads(threads, || counter.count(&question, &Unwatched))?;
            let found = counts.by_start().map(|(s, t)| (s, t.open().map_or(0, small), t.closed().map_or(0, small)));
            prop_assert_eq!(&Vec::from_iter(found), &starts, "{:?}", engine);
            prop_assert_eq!(&by_ends(&counter.by(destrier::By::Ends).count(&question, &Unwatched)?), &truth, "{:?}", engine);
        }
    }

    #[cfg(feature = "notation")]
    #[test]
    fn check_passes_just_the_judges_tours((judge, question) in cases(), dice in any::<[Index; 3]>()) {
        let (board, tours) = (question.board(), judge.tours());
        let mut path = if tours.is_empty() { judge.squares.clone() } else { dice[0].get(&tours).clone() };
        for swapped in [[0, 0], [1, 2].map(|die| dice[die].index(path.len()))] {
            path.swap(swapped[0], swapped[1]);
            let names = Vec::from_iter(path.iter().map(|&square| board.name(square).to_string()));
            let verdict = destrier::check::Judge::new().with_board(board.clone()).check(&names.join(" "))?;
            let is_tour = judge.is_path(&path);
            prop_assert_eq!((verdict.is_tour(), verdict.is_closed()), (is_tour, is_tour && judge.is_closed(&path)));
        }
    }

    #[test]
    fn a_list_is_the_judges_tours((judge, question) in cases()) {
        let tours = judge.tours();
        prop_assert_eq!(&listed(&Lister::new(), &question), &tours);
        let routes = Lister::new().tours(&question, usize::MAX, &Unwatched)?.into_iter().map(|tour| (tour.squares().to_vec(), tour.is_closed()));
        prop_assert!(routes.eq(tours.into_iter().map(|tour| (tour.clone(), judge.is_closed(&tour)))));
    }

    #[test]
    fn distinct_keeps_the_least_of_each_class_under_the_judges_symmetries((judge, question) in cases()) {
        let (symmetries, mut seen, mut least) = (judge.symmetries(), BTreeSet::new(), Vec::new());
        for tour in judge.tours() {
            if seen.contains(&tour) {
                continue;
            }
            for symmetry in &symmetries {
                let mut image: Vec<Square> = tour.iter().map(|square| symmetry[square]).collect();
                for _ in 0..if judge.is_closed(&tour) { tour.len() } else { 1 } {
                    seen.extend([image.clone(), image.iter().rev().copied().collect()]);
                    image.rotate_left(1);
                }
            }
            least.push(tour);
        }
        prop_assert_eq!(listed(&Lister::new().distinct(), &question), least);
    }
}
