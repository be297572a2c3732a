//! Samples against the list of all the tours: the same tours, and each as often.

use std::collections::BTreeMap;
use std::fmt::Debug;

use destrier::{
    Board, Counter, Error, Kind, Limits, Lister, Question, Route, SampleMethod, Sampler, Square,
    Unwatched, Watcher,
};
use proptest::prelude::*;

use crate::common::{cases, listed, on_threads, questions, seeded};

const METHODS: [SampleMethod; 3] =
    [SampleMethod::Matchings, SampleMethod::Descent, SampleMethod::Listing];

fn whole(board: &str) -> Question {
    Question::new(board.parse().unwrap())
}

fn squares(question: &Question, names: &str) -> Vec<Square> {
    names.split(' ').map(|name| question.board().square(name).unwrap()).collect()
}

fn from(question: Question, names: &str) -> Question {
    question.clone().with_starts(squares(&question, names)).unwrap()
}

fn after(question: Question, names: &str) -> Question {
    question.clone().with_played(squares(&question, names)).unwrap()
}

fn to(question: Question, name: &str) -> Question {
    question.clone().with_end(squares(&question, name)[0]).unwrap()
}

/// The chi-square test, that each thing is drawn in proportion to its share. A fair sample fails it
/// less than once in a million. Things too rare to be judged alone are taken together.
pub(crate) fn assert_fair<T: Ord + Debug>(
    shares: &BTreeMap<T, f64>,
    drawn: Vec<T>,
    label: impl Debug,
) {
    let scale = drawn.len() as f64 / shares.values().sum::<f64>();
    let mut seen: BTreeMap<&T, f64> = shares.keys().map(|thing| (thing, 0.0)).collect();
    for thing in &drawn {
        assert!(shares.get(thing).is_some_and(|&share| share > 0.0), "{label:?} drew {thing:?}");
        *seen.get_mut(thing).unwrap() += 1.0;
    }
    let mut bins = vec![(0.0, 0.0)];
    for (share, seen) in shares.values().zip(seen.values()) {
        bins.extend(bins.last().filter(|(due, _)| *due >= 10.0).map(|_| (0.0, 0.0)));
        let last = bins.last_mut().unwrap();
        *last = (last.0 + share * scale, last.1 + seen);
    }
    let term = |&(due, seen): &(f64, f64)| (seen - due).powi(2) / f64::max(due, 5.0);
    let (statistic, freedom) = (bins.iter().map(term).sum::<f64>(), bins.len() as f64 - 1.0);
    // Laurent and Massart's bound on the tail, for a chance of e^-14.
    let bound = freedom + 2.0 * (14.0 * freedom).sqrt() + 28.0;
    assert!(statistic < bound, "{label:?}: {statistic} on {freedom} degrees of freedom");
}

/// Draws `each` times as many tours as there are, by every method, but no more than so many by
/// matchings, which are slow on cramped boards. Returns how many there are.
fn assert_uniform(
    question: &Question,
    is_distinct: bool,
    [each, by_matchings]: [usize; 2],
) -> usize {
    let (lister, sampler) = match is_distinct {
        true => (Lister::new().distinct(), Sampler::new(1).distinct()),
        false => (Lister::new(), Sampler::new(1)),
    };
    let all: BTreeMap<_, _> = listed(&lister, question).into_iter().map(|t| (t, 1.0)).collect();
    let count = (each * all.len()).clamp(1, 20_000);
    for method in METHODS {
        let count = if method == SampleMethod::Matchings { count.min(by_matchings) } else { count };
        let drawn = match sampler.clone().with_method(method).sample(question, count, &Unwatched) {
            // Matchings cannot always tell no tours from very rare ones.
            Err(Error::OutOfReach(_)) if method == SampleMethod::Matchings && all.is_empty() => {
                continue;
            }
            drawn => drawn.unwrap(),
        };
        assert_eq!(drawn.len(), if all.is_empty() { 0 } else { count }, "{method:?} {question:?}");
        if !all.is_empty() {
            let drawn = drawn.iter().map(|tour| tour.squares().to_vec()).collect();
            assert_fair(&all, drawn, (method, question));
        }
    }
    all.len()
}

#[test]
#[should_panic(expected = "degrees of freedom")]
fn the_test_of_fairness_sees_a_small_bias() {
    let shares = BTreeMap::from_iter((0..100).map(|thing| (thing, 1.0)));
    let drawn = (0..100).flat_map(|thing| vec![thing; if thing < 50 { 170 } else { 230 }]);
    assert_fair(&shares, drawn.collect(), "");
}

#[test]
fn every_method_is_uniform_under_every_filter() {
    let (open, closed) = (|b| whole(b).with_kind(Kind::Open), |b| whole(b).with_kind(Kind::Closed));
    for question in [
        whole("3x7"),
        whole("4x5"),
        closed("4x4 piece=wazir"),
        closed("3x3 piece=king"),
        open("3x3 piece=king"),
        open("4x4 piece=wazir"),
        whole("3x3 piece=wazir wrap=both"),
        closed("3x5 wrap=cols"),
        whole("4x4 a1 b3 piece=0:1,2:2"),
        from(whole("5x5"), "a1"),
        from(whole("5x5"), "c3 b2"),
        from(whole("4x5"), "a1 b1 c4 e1"),
        from(open("4x4 piece=wazir"), "a1 b1 b2"),
        from(closed("4x5 piece=wazir"), "c3 a1 b1"),
        to(whole("5x5"), "c3"),
        to(closed("3x4 piece=king"), "c3"),
        to(from(open("3x10"), "a1 b2 c3 e1"), "j1"),
        after(whole("5x5"), "a1 b3"),
        after(closed("6x6"), "c3 a2 c1 e2 f4 e6 c5 a6 b4"),
        to(after(open("5x6"), "a1 b3 a5"), "f5"),
    ] {
        assert!(assert_uniform(&question, false, [50, 5000]) > 1, "{question:?}");
    }
}

#[test]
fn clues_are_heeded() {
    let (whole, sampler) = (whole("5x5"), Sampler::new(5));
    for (steps, names) in [([1, 2], "a1 b3"), ([1, 25], "c3 a1"), ([2, 3], "b3 c1")] {
        let clued =
            whole.clone().with_clues(steps.into_iter().zip(squares(&whole, names))).unwrap();
        for (lister, sampler) in [
            (Lister::new(), sampler.clone()),
            (Lister::new().distinct(), sampler.clone().distinct()),
        ] {
            let all = BTreeMap::from_iter(listed(&lister, &clued).into_iter().map(|t| (t, 1.0)));
            let drawn = sampler.sample(&clued, 5000, &Unwatched).unwrap();
            assert!(drawn.len() == 5000 && all.len() > 1, "{names}");
            assert_fair(&all, drawn.iter().map(|tour| tour.squares().to_vec()).collect(), names);
        }
    }
}

#[test]
fn classes_of_every_size_are_as_likely() {
    for question in [
        whole("3x4"),
        whole("3x3 piece=king"),
        whole("4x6 piece=wazir").with_kind(Kind::Closed),
        whole("2x4 piece=wazir wrap=cols"),
        from(whole("4x4 piece=wazir"), "a1 b1 d4"),
        to(whole("4x4 piece=wazir"), "b2"),
        after(whole("3x3 piece=king"), "a1 b2"),
    ] {
        assert!(assert_uniform(&question, true, [150, 2000]) > 1, "{question:?}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_piece_and_wrap_is_sampled_fairly((_, question) in cases(), is_distinct: bool) {
        let is_few = listed(&Lister::new(), &question).len() < 300;
        assert_uniform(&question, is_distinct && is_few, [if is_few { 12 } else { 1 }, 2000]);
    }

    #[test]
    fn so_is_the_knight(question in questions(22)) {
        assert_uniform(&question, false, [12, 40]);
    }
}

/// These counts are far too large for a weight, so they are rounded many times over.
#[test]
fn the_starts_of_a_long_board_come_as_often_as_they_are_counted() {
    for question in [whole("3x70"), from(whole("3x60"), "a1 ad2")] {
        let counts = Counter::new().count(&question, &Unwatched).unwrap();
        let share = |total: &destrier::BigUint| total.to_string().parse().unwrap();
        let shares = counts.by_start().map(|(start, tours)| (start, share(tours.total())));
        let drawn = Sampler::new(2).sample(&question, 5000, &Unwatched).unwrap();
        assert_fair(&shares.collect(), drawn.iter().map(Route::start).collect(), &question);
    }
}

#[test]
fn a_seed_gives_the_same_tours_for_any_number_threads_and_memory() {
    // The layers of the second are too many to be kept in so little.
    for (board, method, bytes) in [("6x6", METHODS[0], 50 << 20), ("5x20", METHODS[1], 40 << 20)] {
        let question = whole(board).with_kind(Kind::Open);
        let sampler = Sampler::new(3).with_method(method);
        let many = on_threads(3, || sampler.sample(&question, 40, &Unwatched)).unwrap();
        let limits = Limits::new().with_memory(bytes);
        assert_eq!(on_threads(1, || sampler.sample(&question, 7, &limits)).unwrap(), many[..7]);
        let other = Sampler::new(4).with_method(method).sample(&question, 1, &Unwatched).unwrap();
        assert_ne!(other[0], many[0]);
    }
}

#[test]
fn no_tour_is_an_empty_sample() {
    let ring = |board| whole(board).with_kind(Kind::Open);
    for question in [
        whole("4x4"),
        whole("2x500"),
        whole("40x40 piece=camel"),
        whole("31x31").with_kind(Kind::Closed),
        whole("4x100").with_kind(Kind::Closed),
        from(whole("4x50"), "a2 c3 d2"),
        // Every tour of these is closed.
        ring("1x90 piece=wazir wrap=cols"),
        ring("3x3 piece=king wrap=both"),
    ] {
        assert_eq!(Sampler::new(0).sample(&question, 5, &Unwatched).unwrap(), [], "{question:?}");
    }
}

#[test]
fn what_is_out_of_reach_is_refused_for_its_true_reason_with_advice_that_works() {
    let sampled = |board| Sampler::new(0).sample(&whole(board), 1, &Unwatched).err();
    let listed = |board| Lister::new().tours(&whole(board), 1, &Unwatched).err();
    for (board, refusal, why) in [
        ("30x30", sampled("30x30"), "too large"),
        ("13x13", sampled("13x13"), "too large"),
        ("6x200", sampled("6x200"), "too long"),
        ("9x9", listed("9x9"), "at most 64"),
    ] {
        let Some(Error::OutOfReach(text)) = refusal else { panic!("{board}: {refusal:?}") };
        assert!(text.contains(why) && text.contains("`solve`") && !text.contains("--"), "{text}");
        let solution = destrier::solve(&whole(board), &destrier::Rule::new(), &Unwatched).unwrap();
        assert!(solution.tour().is_some(), "{board}");
    }
}

#[test]
fn the_memory_that_a_refusal_names_is_enough() {
    let draw = |question: &Question, bytes: u64| {
        Sampler::new(0).sample(question, 1, &Limits::new().with_memory(bytes))
    };
    assert!(matches!(draw(&whole("8x8"), 1 << 20), Err(Error::Memory { needed: None, .. })));
    let clued = whole("5x5").with_clues([(3, Square::new(0, 0))]).unwrap();
    let Err(Error::Memory { needed: Some(needed), .. }) = draw(&clued, 100) else {
        panic!("no list fits in 100 bytes");
    };
    assert_eq!(draw(&clued, needed).unwrap(), draw(&clued, u64::MAX).unwrap());
    assert!(draw(&clued, needed - 1).is_err());
}

#[test]
fn a_watcher_stops_every_method() {
    struct Impatient;

    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            true
        }
    }

    let question = Question::new(Board::new(5, 5).unwrap());
    for method in METHODS {
        let stopped = Sampler::new(0).with_method(method).sample(&question, 1, &Impatient);
        assert!(matches!(stopped, Err(Error::Stopped)), "{method:?}");
    }
}
