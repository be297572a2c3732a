//! Each engine on each instruction set of this processor, on one thread. Every run checks its
//! answer against OEIS A306282 and A175881.

use std::ops::ControlFlow;

use criterion::Criterion;
use destrier::{
    Board, Comparer, Counter, Engine, Kind, Lanes, Lister, Question, Route, Rule, Unwatched,
};

fn question(rows: u16, cols: u16) -> Question {
    Question::new(Board::new(rows, cols).expect("a valid size"))
}

fn count(criterion: &mut Criterion) {
    let jobs = [
        ("naive/5x5", Engine::Naive, question(5, 5), 1728),
        ("walk/6x6", Engine::Walk, question(6, 6), 6_637_920),
        ("sweep/6x6", Engine::Sweep, question(6, 6), 6_637_920),
        (
            "sweep/6x8-closed",
            Engine::Sweep,
            question(6, 8).with_kind(Kind::Closed),
            96 * 55_488_142,
        ),
    ];
    for (name, engine, question, tours) in jobs {
        for lanes in Lanes::available().take(if engine == Engine::Naive { 1 } else { usize::MAX }) {
            let counter = Counter::new().with_engine(engine).with_lanes(lanes);
            let run = || {
                counter.count(&question, &Unwatched).map(|counts| counts.tours().total().clone())
            };
            criterion.bench_function(&format!("{name}/{lanes}"), |bench| {
                bench.iter(|| assert_eq!(run().ok(), Some(u64::into(tours))));
            });
        }
    }
}

fn list(criterion: &mut Criterion) {
    let (question, go_on) = (question(5, 6), |_: &Route| ControlFlow::Continue(()));
    for lanes in Lanes::available() {
        let run = || Lister::new().with_lanes(lanes).list(&question, &Unwatched, go_on);
        criterion.bench_function(&format!("list/5x6/{lanes}"), |bench| {
            bench.iter(|| assert_eq!(run().ok(), Some(37_568)));
        });
    }
}

fn compare(criterion: &mut Criterion) {
    for (side, finished) in [(6, 36), (8, 61)] {
        let board = question(side, side).board().clone();
        let run = || {
            let all = Comparer::new(Rule::new()).by_start(&question(side, side), &Unwatched);
            all.ok()?.rule_finishes
        };
        criterion.bench_function(&format!("compare/{board}"), |bench| {
            bench.iter(|| assert_eq!(run(), Some(finished)));
        });
    }
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for group in [count, list, compare] {
        group(&mut criterion);
    }
    criterion.final_summary();
    Ok(())
}
