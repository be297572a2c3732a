//! Which engine counts, in what memory, and whether a refusal's advice works.

use std::fs;
use std::path::Path;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use destrier::{
    By, Checkpoint, Counter, Counts, Engine, Error, Forecast, Kind, Limits, Question, Shard,
    Unwatched, Watcher,
};
use tempfile::tempdir;

use crate::common::on_threads;
use crate::sweep::{across, sweep, table, within};

fn question(board: &str) -> Question {
    Question::new(board.parse().unwrap())
}

fn closed(board: &str) -> Question {
    question(board).with_kind(Kind::Closed)
}

fn plain(question: &Question, watcher: &dyn Watcher) -> Result<Forecast, Error> {
    Counter::new().forecast(slice::from_ref(question), watcher)
}

fn recorded(question: &Question, shard: &str, watcher: &dyn Watcher) -> Result<Forecast, Error> {
    Checkpoint::forecast("unwritten", question, shard.parse()?, &Counter::new(), watcher)
}

#[test]
fn checkpoints_and_shards_get_the_engine_of_a_plain_count() {
    for (question, engine) in [
        (closed("7x8"), Engine::Sweep),
        (question("6x7"), Engine::Sweep),
        (closed("8x8 piece=wazir wrap=both"), Engine::Sweep),
        (question("4x4 wrap=both"), Engine::Sweep),
        (closed("8x8 piece=0:5,3:4"), Engine::Sweep),
    ] {
        let all = [
            plain(&question, &Unwatched),
            recorded(&question, "1/1", &Unwatched),
            recorded(&question, "2/4", &Unwatched),
        ];
        assert_eq!(all.map(|forecast| forecast.unwrap().engine), [engine; 3], "{question:?}");
    }
}

#[test]
fn a_checkpoint_sweeps_wherever_a_plain_count_does_and_shards_keep_to_one_plan() {
    let question = question("6x7");
    let tasks = recorded(&question, "1/2", &Unwatched).unwrap().tasks;
    let (mut swept, mut refused) = (0, 0);
    for limits in [120, 40, 12].map(within) {
        if plain(&question, &limits).is_ok_and(|forecast| forecast.engine == Engine::Sweep) {
            assert_eq!(recorded(&question, "1/1", &limits).unwrap().engine, Engine::Sweep);
            swept += 1;
        }
        match recorded(&question, "2/2", &limits) {
            Err(Error::Memory { .. }) => refused += 1,
            shard => assert_eq!(
                shard.map(|own| (own.engine, own.tasks)).unwrap(),
                (Engine::Sweep, tasks)
            ),
        }
    }
    assert!(swept >= 2 && (1..3).contains(&refused), "{swept} {refused}");
}

#[test]
fn the_walk_stands_in_for_a_sweep_only_where_it_is_not_far_slower() {
    assert_eq!(plain(&question("6x7"), &within(1)).unwrap().engine, Engine::Walk);
    for question in [closed("8x8"), question("7x7"), closed("8x8 piece=wazir wrap=both")] {
        for refusal in [plain(&question, &within(2)), recorded(&question, "1/1", &within(2))] {
            assert!(matches!(refusal, Err(Error::Memory { needed: Some(_), .. })), "{question:?}");
        }
    }
}

#[test]
fn a_file_of_join_is_not_passed_off_as_a_sweep() {
    let (question, folder) = (closed("3x10"), tempdir().unwrap());
    let file = folder.path().join("old");
    fs::copy("tests/data/v1-closed.ckpt", &file).unwrap();
    let open = |engine: Engine| {
        let counter = Counter::new().with_engine(engine);
        Checkpoint::open(&file, &question, Shard::WHOLE, &counter, &Unwatched)
    };
    let refusal = open(Engine::Sweep).unwrap_err();
    assert!(refusal.to_string().contains("leave out --engine"), "{refusal}");
    let counts = open(Engine::Auto).unwrap().run(&Unwatched).unwrap().unwrap();
    assert_eq!(counts.cycles(), Some(&16_u32.into()));
}

#[test]
fn the_forecast_of_a_begun_file_is_of_the_tasks_that_are_left() {
    let (question, counter) = (closed("3x60"), Counter::new());
    let file = "tests/data/v2-closed.ckpt";
    let forecast =
        Checkpoint::forecast(file, &question, Shard::WHOLE, &counter, &Unwatched).unwrap();
    assert_eq!((forecast.tasks, forecast.passes), (Some(3), 1));
}

/// Counts as a user would who follows the advice of a refusal once.
fn follow(count: impl Fn(&Limits) -> Result<Counts, Error> + Sync, bytes: u64) -> Counts {
    on_threads(1, || match count(&Limits::new().with_memory(bytes)) {
        Err(Error::Memory { needed: Some(needed), .. }) => {
            count(&Limits::new().with_memory(needed))
        }
        outcome => panic!("it was not refused: {outcome:?}"),
    })
    .unwrap()
}

#[test]
fn the_memory_that_a_refusal_names_is_enough() {
    for (question, by) in [
        (closed("6x8"), By::Board),
        (question("5x8"), By::Start),
        (question("5x6"), By::Ends),
        (question("4x30"), By::Start),
        (question("6x6 piece=king"), By::Board),
        (closed("4x8 piece=wazir wrap=both"), By::Board),
    ] {
        let truth = table(&sweep().by(by).count(&question, &Unwatched).unwrap(), by);
        for (bytes, has_scratch, has_file) in
            [(0, false, false), (7 << 20, false, true), (4 << 20, true, true)]
        {
            let (folder, counter) = (tempdir().unwrap(), sweep().by(by));
            let counter = if has_scratch { counter.with_scratch(folder.path()) } else { counter };
            let count = |limits: &Limits| match has_file {
                true => run(&folder.path().join("file"), &question, &counter, limits),
                false => counter.count(&question, limits),
            };
            assert_eq!(table(&follow(count, bytes), by), truth, "{question:?} in {bytes}");
        }
    }
}

#[test]
fn so_is_the_memory_that_is_named_with_none_to_plan_in() {
    for question in
        [closed("7x8"), question("6x7"), closed("10x10 piece=king"), question("10x10 piece=wazir")]
    {
        let forecast = |bytes: u64| {
            sweep().forecast(slice::from_ref(&question), &Limits::new().with_memory(bytes))
        };
        let Err(Error::Memory { needed: Some(needed), .. }) = forecast(0) else { panic!() };
        assert!(forecast(needed).is_ok(), "{question:?}");
    }
}

fn run(
    file: &Path,
    question: &Question,
    counter: &Counter,
    limits: &Limits,
) -> Result<Counts, Error> {
    Ok(Checkpoint::open(file, question, Shard::WHOLE, counter, limits)?.run(limits)?.unwrap())
}

#[test]
fn the_memory_that_a_refusal_names_with_a_scratch_folder_is_enough() {
    let (question, folder) = (closed("7x10"), tempdir().unwrap());
    let count =
        |counter: Counter, limits: Limits| on_threads(1, || counter.count(&question, &limits));
    let Err(Error::Memory { needed, with_scratch: Some([bytes, _]), .. }) =
        count(across(), within(30))
    else {
        panic!("a scratch folder should help")
    };
    assert!(Some(bytes) < needed);
    let streamed = count(across().with_scratch(folder.path()), Limits::new().with_memory(bytes));
    assert_eq!(streamed.unwrap().tours(), count(sweep(), Limits::new()).unwrap().tours());
}

/// Stops once it is told to.
#[derive(Default)]
struct Switch(AtomicBool);

impl Watcher for Switch {
    fn should_stop(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[test]
fn a_range_hands_over_its_smallest_boards_before_it_is_stopped() {
    for boards in [vec!["5x5", "6x6", "7x7", "8x8"], vec!["5x5", "5x6", "5x7", "5x200"]] {
        let (questions, switch) =
            (Vec::from_iter(boards.into_iter().map(question)), Switch::default());
        let mut totals = Vec::new();
        let outcome = Counter::new().count_each(&questions, &switch, |counts| {
            totals.push(counts.tours().total().to_string());
            switch.0.store(totals.len() == 2, Relaxed);
        });
        assert!(matches!(outcome, Err(Error::Stopped)));
        assert_eq!((totals.len(), &*totals[0]), (2, "1728"));
    }
}

#[test]
fn a_range_whose_largest_board_is_out_of_reach_is_refused_before_any_row() {
    let (plain, walk) = (Counter::new(), Counter::new().with_engine(Engine::Walk));
    for (counter, largest, words) in [
        (&plain, "12x12", "needs more memory"),
        (&plain, "600x600", "too wide"),
        (&walk, "5x14", "leave out --engine"),
        (&Counter::new().distinct(), "12x12", "needs more memory"),
    ] {
        let refusal =
            counter.count_each(&["5x5", largest].map(question), &within(20), |_| panic!());
        assert!(refusal.unwrap_err().to_string().contains(words), "{largest}");
    }
}
