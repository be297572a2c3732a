//! The fold against the judge and the other engines, in tiny parts, in little memory and in shards.

use std::fs;
use std::path::PathBuf;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use destrier::{
    By, Checkpoint, Counter, Engine, Error, Forecast, Kind, Lanes, Progress, Question, Shard,
    Unwatched, Watcher, merge,
};
use itertools::iproduct;
use proptest::prelude::*;
use proptest::sample::select;
use tempfile::tempdir;

use crate::common::*;
use crate::sweep::{across, sweep, table, within};

fn question(board: &str) -> Question {
    Question::new(board.parse().unwrap())
}

fn closed(board: &str) -> Question {
    question(board).with_kind(Kind::Closed)
}

fn fold() -> Counter {
    sweep().with_folds(true).by(By::Board)
}

fn forecast(counter: &Counter, question: &Question) -> Forecast {
    counter.forecast(slice::from_ref(question), &Unwatched).unwrap()
}

/// Counts its polls, and stops at one of them.
struct Polls {
    seen: AtomicUsize,
    last: usize,
    bytes: Option<u64>,
    shares: Mutex<Vec<f64>>,
}

impl Polls {
    fn new(last: usize, bytes: Option<u64>) -> Self {
        Self { seen: 0.into(), last, bytes, shares: Mutex::default() }
    }
}

impl Watcher for Polls {
    fn should_stop(&self) -> bool {
        self.seen.fetch_add(1, Relaxed) >= self.last
    }

    fn memory(&self) -> Option<u64> {
        self.bytes
    }

    fn progress(&self, progress: Progress) {
        self.shares.lock().unwrap().push(progress.share());
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn it_agrees_with_naive_and_the_judge(
        (judge, question) in cases(),
        lanes in select(Vec::from_iter(Lanes::available())),
    ) {
        let truth = Counter::new().with_engine(Engine::Naive).by(By::Ends).count(&question, &Unwatched)?;
        let counters = [fold(), fold().with_tiny_parts()];
        for (by, counter) in iproduct!([By::Board, By::Start, By::Ends], counters) {
            let counts = counter.with_lanes(lanes).by(by).count(&question, &Unwatched)?;
            prop_assert_eq!(table(&counts, by), table(&truth, by), "{:?}", by);
        }
        prop_assert_eq!(total(&fold().count(&question, &Unwatched)?), judge.tours().len() as u64);
    }
}

/// These have mirrors that reflect and that turn, flips or none, and links that the halves share.
#[test]
fn symmetric_boards_agree_with_a_sweep_right_across() {
    let rests = [
        "",
        "a1 b1",
        "b2",
        "wrap=rows",
        "piece=wazir",
        "piece=king",
        "piece=king a1",
        "piece=wazir wrap=cols",
        "piece=wazir wrap=both",
        "piece=0:1,0:2",
    ];
    for ((rows, cols), rest) in iproduct!([(3, 7), (3, 8), (4, 5), (4, 6), (5, 5)], rests) {
        let whole = question(format!("{rows}x{cols} {rest}").trim());
        let middle = whole.board().square("c3").unwrap();
        let from_middle = whole.clone().with_starts([middle]).unwrap();
        for (question, by) in [(&from_middle, By::Board), (&whole, By::Board), (&whole, By::Start)]
        {
            let truth = across().by(by).count(question, &Unwatched).unwrap();
            let counter = if rows * cols <= 21 { fold().with_tiny_parts() } else { fold() }.by(by);
            let counts = counter.count(question, &Unwatched).unwrap();
            assert_eq!(table(&counts, by), table(&truth, by), "{question:?}");
        }
    }
}

/// The seams of these have links that both halves share, and that one has alone.
#[test]
fn one_trace_gives_every_link_what_a_sweep_with_it_does() {
    for board in ["5x5", "5x6", "3x10", "3x5 piece=king", "4x4 piece=king", "4x5 wrap=cols"] {
        let (question, counter) = (question(board), fold().with_tiny_parts().by(By::Move));
        let [counts, truth] = [counter.clone(), across().by(By::Move)]
            .map(|counter| counter.count(&question, &Unwatched).unwrap());
        assert!(counts.by_move().eq(truth.by_move()), "{board}");
        assert_eq!(forecast(&counter, &question).passes, 2, "{board}");
    }
}

#[test]
fn one_marked_link_is_read_from_a_trace_of_the_symmetric_board() {
    let whole = closed("7x8");
    let link = ["b2", "d3"].map(|name| whole.board().square(name).unwrap());
    let boards =
        [whole.board().clone().with_used([link]), whole.board().clone().with_avoided([link])];
    let [using, avoiding] = boards.map(|board| {
        let question = Question::new(board.unwrap()).with_kind(Kind::Closed);
        assert!(forecast(&fold(), &question).seconds < 2.5 * forecast(&fold(), &whole).seconds);
        fold().count(&question, &Unwatched).unwrap().cycles().unwrap().clone()
    });
    let marked = Question::new(whole.board().clone().with_used([link]).unwrap());
    let truth = across().count(&marked.with_kind(Kind::Closed), &Unwatched).unwrap();
    assert_eq!((Some(&using), &using + avoiding), (truth.cycles(), 34_524_432_316_u64.into()));
}

#[test]
fn a_trace_makes_its_layers_again_where_memory_runs_short() {
    let [(ample, truth), (short, table)] = [None, Some(45 << 20)].map(|bytes| {
        let polls = Polls::new(usize::MAX, bytes);
        let counts =
            on_threads(1, || fold().by(By::Start).count(&question("7x7"), &polls)).unwrap();
        assert_eq!(total(&counts), 165_575_218_320);
        assert!(polls.shares.into_inner().unwrap().is_sorted_by(|one, next| *one <= next + 1e-9));
        (polls.seen.into_inner(), table(&counts, By::Start))
    });
    assert_eq!((ample < short, table), (true, truth));
}

#[test]
fn a_trace_waits_on_disk_where_nothing_fits_without() {
    let (question, folder) = (question("7x7"), tempdir().unwrap());
    let (counter, limits) = (Counter::new().with_scratch(folder.path()), within(19));
    let forecast = counter.forecast(slice::from_ref(&question), &limits).unwrap();
    assert!(forecast.passes == 2 && forecast.disk > 0, "{forecast:?}");
    let [counts, truth] = [limits, within(999)].map(|own| counter.count(&question, &own).unwrap());
    assert_eq!(table(&counts, By::Start), table(&truth, By::Start));
}

#[test]
fn completions_that_outgrow_their_words_give_no_wrong_start() {
    for length in 12..=17 {
        let question = question(&format!("4x{length} piece=king"));
        let [counts, truth] = [fold(), across()]
            .map(|counter| counter.by(By::Start).count(&question, &Unwatched).unwrap());
        assert_eq!(table(&counts, By::Start), table(&truth, By::Start));
    }
}

#[test]
fn wide_boards_are_folded_unasked_to_their_published_counts() {
    let counter = Counter::new().by(By::Board);
    for (question, cycles) in [(closed("7x8"), 34_524_432_316_u64), (question("6x8"), 55_488_142)] {
        assert!(
            forecast(&counter, &question).states
                < forecast(&across().by(By::Board), &question).states
        );
        assert_eq!(counter.count(&question, &Unwatched).unwrap().cycles(), Some(&cycles.into()));
    }
    for by in [By::Board, By::Start, By::Move] {
        assert_eq!(forecast(&Counter::new().by(by), &question("8x8")).passes, 2);
    }
}

#[test]
fn a_board_whose_seam_would_outgrow_its_layers_is_swept_across() {
    for question in [question("13x13 piece=wazir"), closed("13x13 piece=wazir wrap=cols")] {
        let [chosen, folded] =
            [Counter::new().by(By::Board), fold()].map(|own| forecast(&own, &question));
        assert!(chosen.states < folded.states, "{chosen:?} {folded:?}");
    }
}

#[test]
fn a_board_with_no_good_mirror_costs_about_its_two_halves() {
    let seconds = |board: &str| forecast(&Counter::new().by(By::Board), &closed(board)).seconds;
    assert!(seconds("8x13") < 1.2 * (seconds("8x12") + seconds("8x14")));
    assert!(seconds("8x8 b8 c8") < 3.0 * seconds("8x8"));
}

#[test]
fn a_range_is_not_swept_in_several_passes_where_its_boards_would_be_quicker() {
    let questions = Vec::from_iter((5..=13).map(|length| closed(&format!("8x{length}"))));
    let seconds = |own: &[Question]| Counter::new().forecast(own, &within(5000)).unwrap().seconds;
    assert!(seconds(&questions) < 1.2 * questions.chunks(1).map(seconds).sum::<f64>());
}

#[test]
fn parts_are_swept_afresh_where_memory_runs_short() {
    let polls = [None, Some(20 << 20)].map(|bytes| {
        let polls = Polls::new(usize::MAX, bytes);
        let counts = on_threads(1, || fold().count(&question("7x7"), &polls)).unwrap();
        assert_eq!(total(&counts), 165_575_218_320);
        let shares = polls.shares.into_inner().unwrap();
        assert!(shares.is_sorted_by(|one, next| *one <= next + 1e-9) && shares.len() > 100);
        polls.seen.into_inner()
    });
    assert!(polls[0] < polls[1], "{polls:?}");
}

#[test]
fn layers_wait_on_disk_where_there_is_a_scratch_folder() {
    /// Notes the most files that it ever sees in the folders within this one.
    struct Files(PathBuf, AtomicUsize);

    impl Watcher for Files {
        fn memory(&self) -> Option<u64> {
            Some(20 << 20)
        }

        fn progress(&self, _: Progress) {
            let folders = fs::read_dir(&self.0).unwrap().flatten();
            let files = folders.flat_map(|folder| fs::read_dir(folder.path()).unwrap());
            self.1.fetch_max(files.count(), Relaxed);
        }
    }

    let folder = tempdir().unwrap();
    let files = Files(folder.path().to_owned(), 0.into());
    let counts = fold().with_scratch(folder.path()).count(&closed("7x8"), &files).unwrap();
    assert_eq!(counts.cycles(), Some(&34_524_432_316_u64.into()));
    let counts = fold().with_scratch(folder.path()).count(&question("7x7"), &files).unwrap();
    assert_eq!(total(&counts), 165_575_218_320);
    assert!(files.1.into_inner() > 20);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_memory_that_a_refusal_names_is_enough_for_a_fold() {
    let (question, counter) = (closed("7x8"), sweep().by(By::Board));
    let Err(Error::Memory { needed: Some(needed), .. }) = counter.count(&question, &within(5))
    else {
        panic!()
    };
    assert!(needed < 48 << 20, "{needed}");
    let counts = counter.count(&question, &Polls::new(usize::MAX, Some(needed))).unwrap();
    assert_eq!(counts.cycles(), Some(&34_524_432_316_u64.into()));
}

#[test]
fn parts_whose_counts_outgrow_their_words_are_recorded_whole() {
    let folder = tempdir().unwrap();
    for length in [18, 21, 22, 25, 40] {
        let question = question(&format!("4x{length} piece=king"));
        let truth = across().by(By::Board).count(&question, &Unwatched).unwrap();
        let file = folder.path().join(length.to_string());
        let checkpoint =
            Checkpoint::open(&file, &question, Shard::WHOLE, &fold(), &Unwatched).unwrap();
        assert!(fs::read_to_string(&file).unwrap().contains("\npart "));
        checkpoint.run(&Unwatched).unwrap();
        assert_eq!(merge([file]).unwrap().tours(), truth.tours());
    }
}

#[test]
fn shards_that_are_stopped_again_and_again_merge_to_the_count() {
    let start = |question: Question| {
        let starts = ["a1", "b3"].map(|name| question.board().square(name).unwrap());
        question.with_starts(starts).unwrap()
    };
    for question in
        [question("6x6"), closed("5x6 piece=king"), start(question("5x7")), question("5x6 a1")]
    {
        let (folder, counter) = (tempdir().unwrap(), fold().by(By::Start));
        let counter = if question.has_chosen_starts() { counter } else { counter.by(By::Board) };
        let files = [1, 2, 3].map(|number| folder.path().join(number.to_string()));
        let mut stops = 0;
        for (file, number) in files.iter().zip(1..) {
            let shard = Shard::new(number, 3).unwrap();
            let open = || Checkpoint::open(file, &question, shard, &counter, &Unwatched).unwrap();
            assert!(open().tasks() > 5);
            let run = |polls: usize| open().run(&Polls::new(5 * polls * polls, None));
            stops +=
                (1..).map(run).take_while(|outcome| matches!(outcome, Err(Error::Stopped))).count();
            let finished = open();
            assert_eq!(finished.finished_tasks(), finished.tasks());
            assert!(fs::read_to_string(file).unwrap().starts_with("destrier checkpoint 3\n"));
        }
        let truth = across().by(By::Board).count(&question, &Unwatched).unwrap();
        assert_eq!((merge(&files).unwrap().tours(), stops > 3), (truth.tours(), true));
    }
}

#[test]
fn a_plan_with_any_word_changed_is_refused_or_still_right() {
    let (question, folder) = (question("5x5 piece=king"), tempdir().unwrap());
    let (file, counter) = (folder.path().join("file"), fold());
    let open = || Checkpoint::open(&file, &question, Shard::WHOLE, &counter, &Unwatched);
    let truth = open().unwrap().run(&Unwatched).unwrap().unwrap();
    let text = fs::read_to_string(&file).unwrap();
    let header = &text[..text.find("sealed").unwrap()];
    let words = header.match_indices(' ').map(|(space, _)| space + 1);
    let mut refused = 0;
    for start in words
        .filter(|&start| (header.find("fold")..header.find("part 1 1 001")).contains(&Some(start)))
    {
        for word in ["a1", "c3", "e3"] {
            let changed = format!("{}{word}{}", &header[..start], &header[start + 2..]);
            fs::write(
                &file,
                format!("{changed}sealed {:08x}\n", crc32fast::hash(changed.as_bytes())),
            )
            .unwrap();
            match open() {
                Ok(checkpoint) => {
                    assert_eq!(checkpoint.run(&Unwatched).unwrap().unwrap().tours(), truth.tours())
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100, "{refused}");
}
