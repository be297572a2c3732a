//! Every engine, lane width and thread count against plain backtracking.

use std::collections::BTreeSet;

use destrier::{Board, Counter, Counts, Engine, Lanes, Lister, Question, Route, Square, Unwatched};
use proptest::prelude::*;

use crate::common::*;

fn count(counter: Counter, question: &Question) -> Counts {
    counter.count(question, &Unwatched).unwrap()
}

fn naive(question: &Question) -> Counts {
    count(Counter::new().with_engine(Engine::Naive), question)
}

/// The tours that are one with `tour` under symmetry, reversal and, if closed, choice of start.
fn class(board: &Board, tour: &[Square]) -> BTreeSet<Vec<Square>> {
    let mut class = BTreeSet::new();
    for way in 0..if board.rows() == board.cols() { 16 } else { 8 } {
        let image = |square: &Square| {
            let row = if way & 1 == 0 { square.row() } else { board.rows() - 1 - square.row() };
            let col = if way & 2 == 0 { square.col() } else { board.cols() - 1 - square.col() };
            if way & 8 == 0 { Square::new(row, col) } else { Square::new(col, row) }
        };
        let mut image: Vec<Square> = tour.iter().map(image).collect();
        if way & 4 != 0 {
            image.reverse();
        }
        for _ in 0..if is_closed(tour) { tour.len() } else { 1 } {
            class.insert(image.clone());
            image.rotate_left(1);
        }
    }
    class.retain(|image| image.iter().all(|&square| board.contains(square)));
    class
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_engine_agrees_with_naive(question in questions(24), threads in 1..=4_usize) {
        let truth = naive(&question);
        for lanes in Lanes::available() {
            for engine in [Engine::Walk, Engine::Auto] {
                let counter = Counter::new().with_engine(engine).with_lanes(lanes);
                let counts = on_threads(threads, || count(counter.clone(), &question));
                prop_assert_eq!(by_start(&counts), by_start(&truth), "{:?}", counter);
                prop_assert_eq!(by_ends(&count(counter.by(destrier::By::Ends), &question)), by_ends(&truth));
            }
        }
    }

    #[test]
    fn a_reason_is_named_only_where_naive_finds_no_tour(question in questions(22)) {
        for (start, tours) in naive(&question).by_start() {
            prop_assert!(small(tours.total()) == 0 || question.reason(start).is_none());
        }
    }

    #[test]
    fn a_list_is_the_tours_counted_in_order(question in questions(24), threads in 1..=4_usize) {
        for lanes in Lanes::available() {
            let tours = on_threads(threads, || listed(&Lister::new().with_lanes(lanes), &question));
            prop_assert_eq!(tours.len() as u64, total(&naive(&question)));
            prop_assert!(tours.is_sorted_by(|earlier, later| earlier < later));
            for tour in tours {
                prop_assert!(answers(&question, &tour));
                prop_assert!(Route::new(question.board(), tour).is_ok());
            }
        }
    }

    #[test]
    fn distinct_lists_the_least_of_each_class_that_passes(question in questions(25)) {
        let least = |tour: &Vec<Square>| {
            class(question.board(), tour).into_iter().find(|image| answers(&question, image))
        };
        let all = listed(&Lister::new(), &question);
        prop_assume!(all.len() < 2000);
        let wanted: BTreeSet<Vec<Square>> = all.iter().filter_map(least).collect();
        prop_assert_eq!(listed(&Lister::new().distinct(), &question), Vec::from_iter(wanted));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Too large for `naive`, and large enough for prefixes and the finder.
    #[test]
    fn list_agrees_with_walk(question in questions(35)) {
        let walk = count(Counter::new().with_engine(Engine::Walk), &question);
        let go_on = |_: &Route| std::ops::ControlFlow::Continue(());
        prop_assert_eq!(Lister::new().list(&question, &Unwatched, go_on)?, total(&walk));
    }
}
