//! The positions that a few searches examine on one thread. A change to these figures is a change
//! to the search: make it on purpose, and measure it.

use destrier::{Board, Counter, Engine, Kind, Lanes, Limits, Question};

use crate::common::on_threads;

#[test]
fn node_counts_are_pinned_on_every_instruction_set() {
    let searches = [
        (Engine::Naive, (4, 5), Kind::All),
        (Engine::Walk, (6, 6), Kind::All),
        (Engine::Walk, (3, 14), Kind::Closed),
    ];
    for lanes in Lanes::available() {
        let nodes = searches.map(|(engine, (rows, cols), kind)| {
            let question = Question::new(Board::new(rows, cols).unwrap()).with_kind(kind);
            let counter = Counter::new().with_engine(engine).with_lanes(lanes);
            let limits = Limits::new().with_memory(16 << 20);
            on_threads(1, || counter.count(&question, &limits).unwrap().nodes())
        });
        assert_eq!(nodes, [601_236, 9_491_604, 23_796], "{lanes}");
    }
}
