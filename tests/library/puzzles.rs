//! Clues and puzzles, against the judge's tours and against listings without clues.

use std::collections::{BTreeMap, BTreeSet};

use destrier::{
    Board, Comparer, Counter, Engine, Error, Kind, Limits, Lister, Question, Rule, Setter, Square,
    Unwatched, hint, is_only_solution, longest_path, solve,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{by_ends, cases, listed, on_threads, questions, seeded, total};
use crate::judge::Judge;

type Tour = Vec<Square>;
type Clue = (usize, Square);

fn dice() -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 12)
}

/// A few steps of one of `tours`, and now and then a stray one.
fn some_clues(board: &Board, tours: &[Tour], dice: &[Index]) -> Vec<Clue> {
    let squares: Tour = board.squares().collect();
    let tour = if tours.is_empty() { &squares } else { dice[0].get(tours) };
    let count = if tours.is_empty() { 1 } else { 1 + dice[1].index(4) };
    let places = dice[4..4 + count].iter().map(|die| die.index(tour.len()));
    let stray = (1 + dice[2].index(tour.len()), *dice[3].get(tour));
    let ends = [(1, tour[0]), (tour.len(), tour[tour.len() - 1])];
    match dice[9].index(8) {
        0 => ends[dice[10].index(2)..].to_vec(),
        1 => places.map(|place| (place + 1, tour[place])).chain([stray]).collect(),
        _ => places.map(|place| (place + 1, tour[place])).collect(),
    }
}

fn fitting(tours: &[Tour], clues: &[Clue]) -> Vec<Tour> {
    let fits = |tour: &&Tour| clues.iter().all(|&(step, square)| tour[step - 1] == square);
    tours.iter().filter(fits).cloned().collect()
}

/// Checks every search with these clues, given all the `tours` without them.
fn agree(plain: Question, tours: &[Tour], clues: &[Clue]) -> Option<(Question, Vec<Tour>)> {
    let expected = fitting(tours, clues);
    let question = match plain.with_clues(clues.iter().copied()) {
        Err(Error::Invalid(problem)) => {
            assert!(expected.is_empty(), "{problem}");
            return None;
        }
        question => question.unwrap(),
    };
    assert_eq!(listed(&Lister::new(), &question), expected);
    let taken = Lister::new().tours(&question, 3, &Unwatched).unwrap();
    assert!(taken.iter().map(|tour| tour.squares()).eq(expected.iter().take(3)));

    let counts = Counter::new().by(destrier::By::Ends).count(&question, &Unwatched).unwrap();
    let mut ends: BTreeMap<(Square, Square), u64> = BTreeMap::new();
    expected.iter().for_each(|t| *ends.entry((t[0], t[t.len() - 1])).or_default() += 1);
    assert_eq!(by_ends(&counts), Vec::from_iter(ends.into_iter().map(|((s, e), n)| (s, e, n))));
    assert_eq!((total(&counts), counts.cycles()), (expected.len() as u64, None));

    match solve(&question, &Rule::new(), &Unwatched).unwrap().tour() {
        Some(tour) => {
            assert!(expected.iter().any(|known| known == tour.squares()));
            let is_only = is_only_solution(&question, tour, &Unwatched).unwrap();
            assert_eq!(is_only, Some(expected.len() == 1));
        }
        None => assert!(expected.is_empty()),
    }
    Some((question, expected))
}

/// The least of each class among `tours`.
fn least(judge: &Judge, tours: &[Tour]) -> Vec<Tour> {
    let (symmetries, mut seen, mut least) = (judge.symmetries(), BTreeSet::new(), Vec::new());
    for tour in tours {
        if seen.contains(tour) {
            continue;
        }
        least.push(tour.clone());
        for symmetry in &symmetries {
            let mut image: Tour = tour.iter().map(|square| symmetry[square]).collect();
            for _ in 0..if judge.is_closed(tour) { tour.len() } else { 1 } {
                seen.extend([image.clone(), image.iter().rev().copied().collect()]);
                image.rotate_left(1);
            }
        }
    }
    least
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn clues_keep_just_the_judges_tours_that_fit((judge, plain) in cases(), dice in dice()) {
        let tours = judge.tours();
        let clues = some_clues(plain.board(), &tours, &dice);
        if let Some((question, expected)) = agree(plain, &tours, &clues) {
            prop_assert_eq!(listed(&Lister::new().distinct(), &question), least(&judge, &expected));
            let Some(played) = question.played() else { return Ok(()) };
            let hints = hint(&question, &Unwatched).unwrap();
            for (next, can_finish) in hints.moves() {
                let goes_on = |tour: &&Tour| tour[played.squares().len()] == next;
                let tours = expected.iter().filter(goes_on).count() as u64;
                prop_assert_eq!((can_finish, hints.tours_by(next)), (Some(tours > 0), Some(tours)));
            }
        }
    }

    #[test]
    fn clues_filter_the_knights_listing(plain in questions(26), dice in dice()) {
        let tours = listed(&Lister::new(), &plain);
        let clues = some_clues(plain.board(), &tours, &dice);
        agree(plain, &tours, &clues);
    }

    #[test]
    fn a_minimal_puzzle_has_one_solution_and_needs_each_clue(
        (judge, question) in cases(),
        seed: u64,
    ) {
        let puzzle = Setter::new(seed).minimal().puzzle(&question, &Unwatched).unwrap();
        prop_assert_eq!(puzzle.is_none(), judge.tours().is_empty());
        let Some(puzzle) = puzzle else { return Ok(()) };
        let (solution, clues) = (puzzle.solution.squares(), Vec::from_iter(puzzle.clues().iter()));
        prop_assert!(judge.answers(solution) && puzzle.is_minimal);
        let all = Judge { starts: Vec::new(), played: Vec::new(), end: None, ..judge }.tours();
        prop_assert_eq!(fitting(&all, &clues), [solution]);
        for index in 0..clues.len() {
            let fewer = [&clues[..index], &clues[index + 1..]].concat();
            prop_assert!(fitting(&all, &fewer).len() > 1 || solution.len() == 1);
        }
        #[cfg(feature = "report")]
        for format in [destrier::report::Format::Grid, destrier::report::Format::Json] {
            let mut text = Vec::new();
            destrier::report::puzzle(&mut text, format, &puzzle).unwrap();
            let text = String::from_utf8(text).unwrap();
            let read = destrier::check::Judge::new().read_clues(&text).unwrap().0;
            prop_assert_eq!(&read, &puzzle.question, "{}", text);
        }
    }
}

fn named(board: &Board, clues: &[(usize, &str)]) -> Vec<Clue> {
    clues.iter().map(|&(step, name)| (step, board.square(name).unwrap())).collect()
}

#[test]
fn loose_clues_are_counted_in_tasks_and_listed_in_batches() {
    let board = Board::new(5, 6).unwrap();
    let tours = listed(&Lister::new(), &Question::new(board.clone()));
    for (clue, threads) in [((15, "a1"), 1), ((2, "c2"), 3), ((1, "a1"), 2), ((30, "f5"), 2)] {
        let (plain, clues) = (Question::new(board.clone()), named(&board, &[clue]));
        let (_, expected) = on_threads(threads, || agree(plain, &tours, &clues)).unwrap();
        assert!(expected.len() > 100, "{clue:?}");
    }
}

#[test]
fn clues_work_across_the_words_of_wide_sets() {
    for (text, kind, free) in [
        ("8x8", Kind::Closed, 26),
        ("5x13", Kind::Open, 30),
        ("8x16", Kind::Closed, 36),
        ("3x43", Kind::All, 30),
        ("16x16", Kind::Closed, 44),
        ("16x16 wrap=both", Kind::All, 36),
    ] {
        let plain = Question::new(text.parse().unwrap()).with_kind(kind);
        let solution = solve(&plain, &Rule::new(), &Unwatched).unwrap();
        let tour = solution.tour().unwrap().squares();
        // The ways through a stretch in the middle are the tours of its own squares.
        let (before, after) = ((tour.len() - free) / 2, (tour.len() + free) / 2);
        let others = [&tour[..before], &tour[after + 1..]].concat();
        let stretch = Question::new(plain.board().clone().with_holes(others).unwrap());
        let stretch = stretch.with_starts([tour[before]]).unwrap().with_end(tour[after]).unwrap();
        let whole = |way: Tour| [&tour[..before], &way, &tour[after + 1..]].concat();
        let tours: Vec<Tour> = listed(&Lister::new(), &stretch).into_iter().map(whole).collect();
        let clues = (0..=before).chain(after..tour.len()).map(|place| (place + 1, tour[place]));
        assert_eq!(agree(plain, &tours, &Vec::from_iter(clues)).unwrap().1, tours, "{text}");
    }
}

#[test]
fn clues_that_contradict_each_other_are_named() {
    for (board, clues, expected) in [
        ("6x6", &[(3, "a1"), (3, "b2")][..], "the number 3 is on both b2 and a1"),
        ("6x6", &[(3, "a1"), (9, "a1")], "a1 has both the numbers 3 and 9"),
        ("6x6", &[(37, "a1")], "37 on a1 is no step: they go from 1 to 36"),
        ("6x6", &[(0, "a1")], "0 on a1 is no step"),
        ("6x6", &[(5, "a1"), (7, "b2")], "5 on a1 and 7 on b2 are too far apart"),
        ("6x6", &[(5, "a1"), (20, "b2")], "5 on a1 and 20 on b2 are on the wrong colours"),
        ("3x3", &[(1, "a1"), (9, "b2")], "no knight moves lead between them"),
        ("17x16", &[(1, "a1")], "at most 256 squares, not 272"),
    ] {
        let board: Board = board.parse().unwrap();
        let error = Question::new(board.clone()).with_clues(named(&board, clues)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn searches_that_cannot_heed_clues_refuse_them() {
    let board = Board::new(5, 5).unwrap();
    let question = Question::new(board.clone()).with_clues(named(&board, &[(7, "a1")])).unwrap();
    let comparer = Comparer::new(Rule::new());
    for error in [
        longest_path(&question, &Unwatched).err(),
        comparer.by_start(&question, &Unwatched).err(),
        comparer.by_board(std::slice::from_ref(&question), &Unwatched).err(),
        Counter::new().with_engine(Engine::Walk).count(&question, &Unwatched).err(),
    ] {
        assert!(matches!(error, Some(Error::Invalid(_))), "{error:?}");
    }
}

#[test]
fn a_puzzle_from_a_given_start_is_drawn_from_all_its_tours() {
    let board = Board::new(7, 7).unwrap();
    let question = Question::new(board.clone()).with_clues(named(&board, &[(1, "a1")])).unwrap();
    let puzzle = Setter::new(0).puzzle(&question, &Unwatched).unwrap().unwrap();
    assert!(puzzle.is_uniform);
    assert_eq!(puzzle.clues().square_of(1), board.square("a1"));
}

#[test]
fn a_puzzle_keeps_the_clues_that_it_is_given_on_any_threads() {
    let board = Board::new(5, 6).unwrap();
    let given = named(&board, &[(1, "a1"), (2, "c2"), (30, "f5")]);
    let question = Question::new(board).with_clues(given.clone()).unwrap();
    let set = || Setter::new(3).puzzle(&question, &Unwatched).unwrap().unwrap();
    let puzzle = on_threads(1, set);
    assert_eq!(on_threads(3, set), puzzle);
    assert!(given.iter().all(|&clue| puzzle.clues().iter().any(|own| own == clue)));
    assert_eq!(listed(&Lister::new(), &puzzle.question), [puzzle.solution.squares()]);
}

#[test]
fn too_little_memory_refuses_a_puzzle_and_never_gives_another() {
    let question = Question::new("8x8".parse().unwrap());
    let refusal = Setter::new(1).puzzle(&question, &Limits::new().with_memory(1 << 20));
    assert!(matches!(refusal, Err(destrier::Error::Memory { .. })));
}
