//! Clues and puzzles, against the judge's tours and against listings without clues.

use std::collections::{BTreeMap, BTreeSet};

use destrier::{
    Board, Comparer, Counter, Difficulty, Engine, Error, Kind, Limits, Lister, Question, Rule,
    Setter, Square, Unwatched, hint, is_only_solution, longest_path, review, solve, tip,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{by_ends, cases, listed, on_threads, question_of, questions, seeded, total};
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
    fn a_review_blames_just_the_entries_that_no_tour_has((judge, plain) in cases(), dice in dice()) {
        let all = judge.tours();
        if all.is_empty() {
            return Ok(());
        }
        let clues = [(1, dice[0].get(&all)[0])];
        let (tours, question) = (fitting(&all, &clues), plain.with_clues(clues).unwrap());
        let entry = |pair: &[Index]| {
            let tour = pair[0].get(&all);
            let place = pair[1].index(tour.len());
            (place + 1, tour[place])
        };
        let entries = Vec::from_iter(BTreeSet::from_iter(dice[4..].chunks(2).map(entry)));
        let (mut right, mut wrong) = (Vec::new(), Vec::new());
        for &entry in &entries {
            let fits = !fitting(&tours, &[&right[..], &[entry]].concat()).is_empty();
            if fits { &mut right } else { &mut wrong }.push(entry);
        }
        let found = review(&question, &entries, &Unwatched).unwrap();
        prop_assert_eq!((found.can_finish, found.wrong), (Some(wrong.is_empty()), wrong));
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

/// Whether the manual's easy rules fill the grid: some number beside a written one has just one empty
/// square that is a move from it, and near enough to the next written number over empty squares.
fn falls_to_the_easy_rules(judge: &Judge, clues: &[Clue]) -> bool {
    let last = judge.squares.len() as isize;
    let wrapped = |step: isize| {
        if judge.kind == Kind::Closed { (step - 1).rem_euclid(last) + 1 } else { step }
    };
    let mut grid = BTreeMap::from_iter(clues.iter().map(|&(step, own)| (step as isize, own)));
    loop {
        let empty_around = |from: Square| {
            judge.neighbours(from).into_iter().filter(|to| grid.values().all(|own| own != to))
        };
        let settled = |(step, from, way): (isize, Square, isize)| {
            let next = wrapped(step + way);
            if !(1..=last).contains(&next) || grid.contains_key(&next) {
                return None;
            }
            let mut places = BTreeSet::from_iter(empty_around(from));
            let ahead =
                (1..=last).find_map(|far| Some((far, *grid.get(&wrapped(next + way * far))?)));
            if let Some((moves, goal)) = ahead {
                let mut near = BTreeSet::from_iter(empty_around(goal));
                for _ in 1..moves {
                    near.extend(near.clone().into_iter().flat_map(empty_around));
                }
                places = &places & &near;
            }
            places.first().filter(|_| places.len() == 1).map(|&own| (next, own))
        };
        let mut ways = grid.iter().flat_map(|(&step, &own)| [(step, own, 1), (step, own, -1)]);
        let Some((step, square)) = ways.find_map(settled) else {
            return grid.len() == last as usize;
        };
        grid.insert(step, square);
    }
}

#[test]
fn a_puzzle_has_its_grade_and_one_solution_and_tips_lead_to_it() {
    let grades = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];
    for (rows, cols, leaps, kind) in [
        (5, 5, vec![(1, 2)], Kind::All),
        (5, 6, vec![(0, 1)], Kind::All),
        (3, 4, vec![(0, 1), (1, 1)], Kind::Closed),
    ] {
        let squares = Board::new(rows, cols).unwrap().squares().collect();
        let (starts, played) = (Vec::new(), Vec::new());
        let judge = Judge {
            rows,
            cols,
            leaps,
            joined: [false; 2],
            squares,
            starts,
            played,
            end: None,
            kind,
        };
        let (question, tours) = (question_of(&judge), judge.tours());
        for (grade, seed) in
            grades.into_iter().flat_map(|grade| [1, 2, 3].map(|seed| (grade, seed)))
        {
            let puzzle =
                match Setter::new(seed).with_difficulty(grade).puzzle(&question, &Unwatched) {
                    // So small a board may have no puzzle that takes a guess.
                    Err(Error::Invalid(_)) if grade == Difficulty::Hard && rows == 3 => continue,
                    puzzle => puzzle.unwrap().unwrap(),
                };
            let mut clues = Vec::from_iter(puzzle.clues().iter());
            assert_eq!(fitting(&tours, &clues), [puzzle.solution.squares()]);
            assert_eq!(puzzle.difficulty, grade);
            assert_eq!(falls_to_the_easy_rules(&judge, &clues), grade == Difficulty::Easy);
            let mut has_guessed = false;
            while clues.len() < judge.squares.len() {
                let next =
                    tip(&question.clone().with_clues(clues.clone()).unwrap(), &Unwatched).unwrap();
                has_guessed |= next.reason.contains("no rule settles");
                clues.push(next.clue.unwrap());
            }
            assert_eq!(fitting(&tours, &clues), [puzzle.solution.squares()]);
            assert_eq!(has_guessed, grade == Difficulty::Hard);
        }
    }
}

#[test]
fn a_setter_that_is_stopped_gives_the_unique_puzzle_that_it_has() {
    struct Impatient(std::sync::atomic::AtomicBool);
    impl destrier::Watcher for Impatient {
        fn progress(&self, progress: destrier::Progress) {
            self.0.fetch_or(progress.share() > 0.3, std::sync::atomic::Ordering::Relaxed);
        }
        fn should_stop(&self) -> bool {
            self.0.load(std::sync::atomic::Ordering::Relaxed)
        }
    }
    let question = Question::new(Board::new(6, 6).unwrap());
    let puzzle = Setter::new(1).puzzle(&question, &Impatient(false.into())).unwrap().unwrap();
    assert!(
        puzzle.was_stopped && !puzzle.is_minimal && (20..36).contains(&puzzle.clues().iter().len())
    );
    assert_eq!(listed(&Lister::new(), &puzzle.question), [puzzle.solution.squares()]);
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
        ("32x32", Kind::All, 40),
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
        ("33x32", &[(1, "a1")], "at most 1024 squares, not"),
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
