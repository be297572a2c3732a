//! The sweep in residues, on disk, and under checkpoints.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use destrier::{
    Board, By, Checkpoint, Counter, Engine, Error, Kind, Question, Shard, Unwatched, Watcher, merge,
};
use proptest::prelude::*;
use proptest::sample::select;
use tempfile::tempdir;

use crate::common::*;
use crate::sweep::{each, sweep, table, within};

fn question(board: &str) -> Question {
    Question::new(board.parse().unwrap())
}

fn truth(question: &Question, by: By) -> String {
    table(&sweep().by(by).count(question, &Unwatched).unwrap(), by)
}

/// Its layers stream through `scratch`, and under a checkpoint each is saved.
fn cramped(bits: u32, scratch: &Path) -> Counter {
    sweep().with_residues(bits, Duration::ZERO).with_tiny_parts().with_scratch(scratch)
}

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let inside = |own: fs::DirEntry| fs::read_dir(own.path()).into_iter().flatten().flatten();
    fs::read_dir(folder).unwrap().flatten().flat_map(inside).map(|file| file.path()).collect()
}

/// Calls its closure with the number of each poll, and stops when that says so.
struct Polls<F>(AtomicUsize, F);

fn polls<F: Fn(usize) -> bool + Sync>(stops: F) -> Polls<F> {
    Polls(AtomicUsize::new(0), stops)
}

impl<F: Fn(usize) -> bool + Sync> Watcher for Polls<F> {
    fn should_stop(&self) -> bool {
        self.1(self.0.fetch_add(1, Relaxed))
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn residues_agree_with_naive_alone_and_in_shards(
        (_, question) in cases(),
        by in select(vec![By::Board, By::Start, By::Ends]),
        bits in select(vec![6, 7, 16, 32, 64]),
        (shards, is_tiny, is_cut) in (1..4_u32, any::<bool>(), any::<bool>()),
    ) {
        let naive = Counter::new().with_engine(Engine::Naive).count(&question, &Unwatched)?;
        let (counter, folder) = (sweep().by(by).with_folds(is_cut).with_residues(bits, Duration::MAX), tempdir()?);
        let counter = if is_tiny { counter.with_tiny_parts() } else { counter };
        prop_assert_eq!(table(&counter.count(&question, &Unwatched)?, by), table(&naive, by));
        let paths = Vec::from_iter((1..=shards).map(|number| folder.path().join(number.to_string())));
        for (path, number) in paths.iter().zip(1..) {
            Checkpoint::open(path, &question, Shard::new(number, shards)?, &counter, &Unwatched)?.run(&Unwatched)?;
        }
        prop_assert_eq!(table(&merge(&paths)?, by), table(&naive, by));
    }
}

#[test]
fn residues_that_fill_their_words_count_long_boards_and_ranges() {
    let questions = Vec::from_iter((1..=60).map(|length| question(&format!("3x{length}"))));
    let each = |counter: Counter| {
        let all = each(&counter, &questions);
        Vec::from_iter(all.iter().map(|counts| table(counts, By::Board)))
    };
    for bits in [16, 32, 64] {
        let (counter, last) = (sweep().with_residues(bits, Duration::MAX), &questions[59]);
        let counts = counter.count(last, &Unwatched).unwrap();
        assert_eq!(table(&counts, By::Start), truth(last, By::Start));
        assert_eq!(each(counter), each(sweep()));
    }
}

/// What these find is divided by the weights of shared links, and by classes of three.
#[test]
fn an_even_modulus_survives_the_divisions_of_a_fold() {
    for board in ["3x31 piece=king", "3x31 piece=king wrap=rows", "3x51 piece=wazir wrap=rows"] {
        let (question, counter) = (question(board), sweep().with_residues(32, Duration::MAX));
        let counts = counter.count(&question, &Unwatched).unwrap();
        assert_eq!(table(&counts, By::Start), truth(&question, By::Start), "{board}");
    }
}

#[test]
fn less_memory_takes_more_passes_and_then_disk() {
    let closed = question("7x100").with_kind(Kind::Closed);
    let forecast = |mebibytes: u64, counter: Counter| {
        on_threads(1, || counter.forecast(std::slice::from_ref(&closed), &within(mebibytes)))
    };
    let (plenty, little) = (forecast(9999, sweep()).unwrap(), forecast(400, sweep()).unwrap());
    assert!(plenty.passes == 1 && little.passes > 20, "{plenty:?} {little:?}");
    assert_eq!(forecast(400, sweep().with_scratch("unused")).unwrap(), little);
    assert!(matches!(forecast(100, sweep()), Err(Error::Memory { .. })));
    assert!(forecast(100, sweep().with_scratch("unused")).unwrap().disk > 0);
}

#[test]
fn layers_stream_through_the_scratch_folder_and_leave_it_clean() {
    for (threads, board) in [(1, "5x6"), (3, "5x7")] {
        let (question, scratch, most) = (question(board), tempdir().unwrap(), AtomicUsize::new(0));
        let watcher = polls(|poll| {
            most.fetch_max(if poll % 64 == 0 { files(scratch.path()).len() } else { 0 }, Relaxed);
            false
        });
        let count = || cramped(32, scratch.path()).count(&question, &watcher);
        assert_eq!(
            table(&on_threads(threads, count).unwrap(), By::Start),
            truth(&question, By::Start)
        );
        assert!(most.into_inner() > 10 && fs::read_dir(&scratch).unwrap().count() == 0);
    }
}

#[test]
fn a_stop_or_a_changed_block_is_an_error_that_leaves_the_folder_clean() {
    let (question, scratch) = (question("5x6"), tempdir().unwrap());
    let blocks = || files(scratch.path()).into_iter().filter(|file| !file.ends_with("lock"));
    let count = |watcher: &dyn Watcher| {
        let outcome = on_threads(1, || cramped(32, scratch.path()).count(&question, watcher));
        assert_eq!(fs::read_dir(&scratch).unwrap().count(), 0);
        outcome
    };
    assert!(matches!(count(&polls(|_| blocks().count() > 0)), Err(Error::Stopped)));
    let flipped = Mutex::new(HashSet::new());
    let flipping = polls(|_| {
        for file in blocks().filter(|file| flipped.lock().unwrap().insert(file.clone())) {
            let mut bytes = fs::read(&file).unwrap();
            bytes[0] = bytes[0].wrapping_add(1);
            fs::write(file, bytes).unwrap();
        }
        false
    });
    assert!(matches!(count(&flipping), Err(Error::Io { .. })));
}

#[test]
fn a_pass_that_is_cut_off_again_and_again_goes_on_from_its_saved_layer() {
    let (question, folder) = (question("3x14"), tempdir().unwrap());
    let (file, scratch) = (folder.path().join("file"), folder.path().join("scratch"));
    let counter = cramped(32, &scratch).by(By::Board);
    let run = |watcher: &dyn Watcher| {
        Checkpoint::open(&file, &question, Shard::WHOLE, &counter, &Unwatched)?.run(watcher)
    };
    let saved = || {
        Vec::from_iter(
            files(&scratch).into_iter().filter(|file| file.to_string_lossy().contains("saved-")),
        )
    };
    let state = || Vec::from_iter(saved().into_iter().filter_map(|file| fs::read(file).ok()));
    fs::create_dir(&scratch).unwrap();
    // Each run is stopped once it has saved a layer, so without those it would never end.
    for runs in 0..1000 {
        if runs == 20 {
            let mut bytes = state().swap_remove(0);
            *bytes.iter_mut().nth_back(6).unwrap() ^= 4;
            fs::write(&saved()[0], bytes).unwrap();
        }
        let before = state();
        match on_threads(1, || run(&polls(|poll| poll % 8 == 0 && state() != before))) {
            Err(Error::Stopped) => assert_eq!(files(&scratch), saved()),
            outcome => {
                let counts = table(&outcome.unwrap().unwrap(), By::Board);
                assert_eq!(counts, truth(&question, By::Board));
                assert!(runs > 20 && fs::read_dir(&scratch).unwrap().count() == 0);
                return;
            }
        }
    }
    panic!("it never finished");
}

#[test]
fn a_plan_does_not_depend_on_the_memory_or_the_threads() {
    let (question, folder) = (Question::new(Board::new(5, 14).unwrap()), tempdir().unwrap());
    let header = |threads: usize, counter: Counter, mebibytes: u64| {
        let file = folder.path().join(threads.to_string());
        on_threads(threads, || {
            Checkpoint::open(&file, &question, Shard::WHOLE, &counter, &within(mebibytes))
        })
        .unwrap();
        fs::read_to_string(file).unwrap()
    };
    let small = Counter::new().with_scratch(folder.path());
    assert_eq!(header(1, small, 40), header(3, Counter::new(), 999));
}
