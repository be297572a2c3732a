//! The sweep against the judge and the other engines, with limbs and blocks so small that they overflow.

use std::sync::Mutex;

use destrier::{
    Board, By, Counter, Counts, Engine, Error, Kind, Lanes, Limits, Progress, Question, Unwatched,
    Watcher,
};
use itertools::iproduct;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::*;

pub(crate) fn sweep() -> Counter {
    Counter::new().with_engine(Engine::Sweep)
}

/// A sweep that goes right across the board, and never folds.
pub(crate) fn across() -> Counter {
    sweep().with_folds(false)
}

pub(crate) fn within(mebibytes: u64) -> Limits {
    Limits::new().with_memory(mebibytes << 20)
}

pub(crate) fn each(counter: &Counter, questions: &[Question]) -> Vec<Counts> {
    let mut all = Vec::new();
    counter.count_each(questions, &Unwatched, |counts| all.push(counts)).unwrap();
    all
}

/// All that a count says, as far as `by` asks for it.
pub(crate) fn table(counts: &Counts, by: By) -> String {
    let starts = (by >= By::Start).then(|| Vec::from_iter(counts.by_start()));
    let ends = (by == By::Ends).then(|| Vec::from_iter(counts.by_ends().unwrap()));
    format!("{:?} {:?} {starts:?} {ends:?}", counts.tours(), counts.cycles())
}

fn agrees(question: &Question, other: Engine, lanes: Lanes) -> Result<(), TestCaseError> {
    let truth =
        Counter::new().with_engine(other).by(destrier::By::Ends).count(question, &Unwatched)?;
    for by in [By::Board, By::Start, By::Ends] {
        let is_quick = by < By::Ends || question.board().square_count() <= 24;
        for counter in [across()].into_iter().chain(is_quick.then(|| across().with_tiny_parts())) {
            let counts = counter.with_lanes(lanes).by(by).count(question, &Unwatched)?;
            prop_assert_eq!(table(&counts, by), table(&truth, by), "{:?}", by);
        }
    }
    Ok(())
}

fn lanes() -> impl Strategy<Value = Lanes> {
    select(Vec::from_iter(Lanes::available()))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_naive_for_any_piece((_, question) in cases(), lanes in lanes()) {
        agrees(&question, Engine::Naive, lanes)?;
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn it_agrees_with_the_walk_for_the_knight(question in questions(32), lanes in lanes()) {
        agrees(&question, Engine::Walk, lanes)?;
    }

    #[test]
    fn one_pass_counts_each_length_as_its_own_would(
        side in 1..5_u16,
        rest in select(vec!["", "piece=wazir", "piece=king", "a1", "wrap=rows", "piece=wazir wrap=cols", "piece=0:1,1:3", "piece=1:1,0:2"]),
        kind in select(vec![Kind::All, Kind::Open, Kind::Closed]),
        (is_turned, filter) in (any::<bool>(), 0..7),
    ) {
        let side = if rest.contains("1:3") { side.min(3) } else { side };
        let question = |length: u16| {
            let (rows, cols) = if is_turned { (length, side) } else { (side, length) };
            let board: Board = format!("{rows}x{cols} {rest}").parse().ok()?;
            let (corner, whole) = (board.squares().min_by_key(|s| (s.col(), !s.row()))?, Question::new(board).with_kind(kind));
            match filter {
                0 => whole.with_starts([corner]).ok(),
                1 => whole.with_played([corner]).ok(),
                2 => whole.with_end(corner).ok(),
                3 => {
                    let next = whole.board().neighbours(corner).min_by_key(|s| (s.col(), !s.row()))?;
                    whole.with_played([corner, next]).ok()
                }
                _ => Some(whole),
            }
        };
        let longest = if rest.contains("wrap") { 5 } else { 9 };
        let questions: Vec<Question> = (1..=longest).filter_map(question).collect();
        let all = each(&if filter == 4 { sweep() } else { sweep().with_tiny_parts() }, &questions);
        prop_assert_eq!(all.len(), questions.len());
        for (counts, question) in all.iter().zip(&questions) {
            let alone = sweep().by(By::Board).count(question, &Unwatched)?;
            prop_assert_eq!((counts.question(), table(counts, By::Board)), (question, table(&alone, By::Board)));
        }
    }
}

/// OEIS A070030.
#[test]
fn a_range_has_its_cycles_though_its_last_board_has_none() {
    let questions = [10, 11, 12, 13].map(|cols| Question::new(Board::new(3, cols).unwrap()));
    let all = each(&Counter::new(), &questions);
    let cycles = all.iter().map(|counts| small(counts.cycles().unwrap()));
    assert_eq!(Vec::from_iter(cycles), [16, 0, 176, 0]);
}

/// The played squares are no part of some jobs, and a used link closes some tours.
#[test]
fn a_range_with_played_moves_or_marks_gives_each_board_its_own_count() {
    let question = |(length, case): (u16, u8)| {
        let marks = ["", "", "use=a1-c2", "avoid=a1-c2", "use=a1-b3,b1-d2"][usize::from(case)];
        let whole = Question::new(format!("3x{length} {marks}").trim().parse().unwrap());
        let [a1, c2, a3, b1] =
            ["a1", "c2", "a3", "b1"].map(|name| whole.board().square(name).unwrap());
        match case {
            0 => whole.with_played([a1, c2]).unwrap(),
            1 => whole.with_played([a1, c2, a3, b1]).unwrap(),
            2 => whole.with_end(a1).unwrap(),
            _ => whole,
        }
    };
    for (case, kind) in iproduct!(0..5, [Kind::All, Kind::Open, Kind::Closed]) {
        let questions =
            Vec::from_iter((7..=12).map(|length| question((length, case)).with_kind(kind)));
        let walk = Counter::new().with_engine(Engine::Walk).by(By::Board);
        let truth =
            questions.iter().map(|own| table(&walk.count(own, &Unwatched).unwrap(), By::Board));
        assert!(
            each(&sweep(), &questions).iter().map(|own| table(own, By::Board)).eq(truth),
            "{case} {kind}"
        );
    }
}

/// A trace of a long board has limbs, and layers that repeat. A fold from one start has no way back.
#[test]
fn a_long_board_is_traced_to_what_a_sweep_from_each_start_finds() {
    for board in
        ["3x90", "4x41", "2x70 piece=king", "3x41 piece=king", "4x50 piece=wazir", "3x70 b2 j1"]
    {
        let question = Question::new(board.parse().unwrap());
        let traced = sweep().count(&question, &Unwatched).unwrap();
        for (start, tours) in traced.by_start().step_by(37) {
            let own = question.clone().with_starts([start]).unwrap();
            assert_eq!(
                across().by(By::Board).count(&own, &Unwatched).unwrap().tours(),
                tours,
                "{board}"
            );
        }
        assert_eq!(
            across().by(By::Board).count(&question, &Unwatched).unwrap().tours(),
            traced.tours()
        );
    }
}

#[test]
fn a_range_of_lengths_takes_the_passes_of_its_longest_board() {
    for size in ["3xN", "Nx3"] {
        let question = |n: u16| Question::new(size.replace('N', &n.to_string()).parse().unwrap());
        let questions: Vec<Question> = (1..=50).map(question).collect();
        assert_eq!(Counter::new().forecast(&questions, &Unwatched).unwrap().passes, 2);
    }
}

#[test]
fn starts_add_up_to_the_total_however_few_layers_can_be_kept() {
    let question = Question::new(Board::new(5, 24).unwrap());
    let total = sweep().by(By::Board).count(&question, &Unwatched).unwrap();
    let mut seconds = Vec::new();
    for limits in [1024, 30].map(within) {
        assert_eq!(sweep().count(&question, &limits).unwrap().tours(), total.tours());
        seconds.push(sweep().forecast(std::slice::from_ref(&question), &limits).unwrap().seconds);
    }
    assert!(seconds[0] < seconds[1], "the small memory should call for more passes");
}

#[test]
fn starts_that_do_not_fit_together_are_counted_apart() {
    let question = Question::new(Board::new(6, 8).unwrap());
    let truth = table(&sweep().count(&question, &Unwatched).unwrap(), By::Start);
    let passes = |limits: &Limits| {
        sweep().forecast(std::slice::from_ref(&question), limits).map(|f| f.passes)
    };
    let tight = (20..44).rev().step_by(3).map(within);
    let mut tight: Vec<(usize, Limits)> =
        tight.filter_map(|c| Some((passes(&c).ok()?, c))).collect();
    tight.dedup_by_key(|(passes, _)| *passes);
    assert!(tight.len() >= 2 && tight[0].0 == 2, "{tight:?}");
    for (_, limits) in tight {
        assert_eq!(table(&sweep().count(&question, &limits).unwrap(), By::Start), truth);
    }
}

#[test]
fn a_board_that_cannot_fit_is_refused_with_its_need() {
    for board in ["8x8", "12x12"] {
        let question = Question::new(board.parse().unwrap());
        let refusal = sweep().count(&question, &within(50));
        assert!(
            matches!(refusal, Err(Error::Memory { needed: Some(needed), .. }) if needed > 100_000_000),
            "{board}"
        );
    }
}

#[test]
fn auto_walks_the_main_job_and_sweeps_larger_ones() {
    let engine = |board: &str| {
        let question = Question::new(board.parse().unwrap());
        Counter::new().by(By::Board).forecast(&[question], &Unwatched).unwrap().engine
    };
    let boards = ["6x6", "6x8", "3x100", "8x8 piece=king", "4x4 wrap=both"];
    assert_eq!(
        boards.map(engine),
        [Engine::Walk, Engine::Sweep, Engine::Sweep, Engine::Sweep, Engine::Sweep]
    );
}

/// Keeps all that it hears.
#[derive(Default)]
struct Log(Mutex<Vec<Progress>>);

impl Watcher for Log {
    fn progress(&self, progress: Progress) {
        self.0.lock().unwrap().push(progress);
    }
}

#[test]
fn every_engines_progress_rises_to_the_whole_and_to_the_total() {
    let question = Question::new(Board::new(4, 7).unwrap());
    for engine in [Engine::Walk, Engine::Naive, Engine::Sweep] {
        let (counter, log) = (Counter::new().with_engine(engine), Log::default());
        on_threads(1, || counter.count(&question, &log)).unwrap();
        let heard = log.0.into_inner().unwrap();
        let (last, earlier) = heard.split_last().unwrap();
        assert_eq!((last.share(), last.tours()), (1.0, 12_756), "{engine:?}");
        assert!(
            heard.is_sorted_by(|a, b| a.share() <= b.share() + 1e-9 && a.tours() <= b.tours()),
            "{engine:?}"
        );
        assert!(earlier.last().unwrap().share() > 0.99, "{engine:?}");
    }
}
