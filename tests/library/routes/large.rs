//! `solve`, `hint` and `compare` past 64 squares.

use destrier::*;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{StopAfter, length, scores, solved};
use crate::common::*;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn named(board: &Board, names: &str) -> Vec<Square> {
    names.split(' ').map(|name| board.square(name).unwrap()).collect()
}

/// A knight's board with a corridor of 80 forced squares, and the squares that it joins. The
/// corridor leads away from `from`, and if there is a `to`, back to it. There is none if it would
/// touch other squares.
fn with_corridor(board: &Board, from: Square, to: Option<Square>) -> Option<(Board, Vec<Square>)> {
    let out = |first: Square, n: u16| Square::new(first.row() + n % 2, first.col() + 2 * n);
    let whole = Board::new(board.rows() + 2, board.cols() + 170).ok()?;
    let mut corridor: Vec<Square> = (0..=80).map(|n| out(from, n)).collect();
    if let Some(to) = to {
        let back = Vec::from_iter((0..=80).rev().map(|n| out(to, n)));
        corridor.push(whole.neighbours(corridor[80]).filter(|&s| whole.is_move(s, back[0])).max()?);
        corridor.extend(back);
    }
    let holes = whole.squares().filter(|s| !board.contains(*s) && !corridor.contains(s));
    let large = whole.clone().with_holes(holes).ok()?;
    let inside = &corridor[1..corridor.len() - usize::from(to.is_some())];
    let links = |square: &Square| 2 - usize::from(to.is_none() && *square == corridor[80]);
    let is_apart = |square: &Square| {
        !board.contains(*square) && large.neighbours(*square).count() == links(square)
    };
    inside.iter().all(is_apart).then_some((large, corridor))
}

/// The tours of a small board, which are counted, say which of a large one exist.
#[test]
fn past_64_squares_every_kind_is_decided_as_the_counts_say() {
    let mut runner = TestRunner::new(seeded(400));
    let mut answers = [[0; 2]; 3];
    for _ in 0..runner.config().cases {
        let small = questions(26).new_tree(&mut runner).unwrap().current().board().clone();
        if small.square_count() > 28 || small.square_count() < 3 {
            continue;
        }
        let counts = Counter::new()
            .by(destrier::By::Ends)
            .count(&Question::new(small.clone()), &Unwatched)
            .unwrap();
        let ends = by_ends(&counts);
        let mut check = |question: Question, kind: usize, has_tour: bool| {
            assert_eq!(solved(&question).tour().is_some(), has_tour, "{question:?}");
            answers[kind][usize::from(has_tour)] += 1;
        };
        let edge = || small.squares().filter(|square| square.col() + 1 == small.cols());
        for (from, to) in edge().flat_map(|from| edge().map(move |to| (from, to))) {
            let Some((large, corridor)) =
                with_corridor(&small, from, Some(to).filter(|&to| to != from))
            else {
                continue;
            };
            let (large, any) = (Question::new(large), ends.iter().any(|pair| pair.0 == from));
            if from == to {
                check(large.clone(), 0, any);
                check(large.clone().with_kind(Kind::Open), 1, any);
                for end in small.squares().filter(|&end| end != from).step_by(3) {
                    let question = large.clone().with_starts([corridor[80]]).unwrap().with_end(end);
                    check(
                        question.unwrap(),
                        0,
                        ends.iter().any(|pair| (pair.0, pair.1) == (from, end)),
                    );
                }
            } else {
                let joins = ends.iter().any(|pair| (pair.0, pair.1) == (from, to));
                check(large.clone().with_kind(Kind::Closed), 2, joins);
                let entered = large.with_played([corridor[2], corridor[1]]).unwrap();
                check(entered.clone().with_kind(Kind::Closed), 2, joins);
                // An open tour runs the rest of the corridor to its end, which is by the start.
                check(entered.with_kind(Kind::Open), 1, false);
            }
        }
    }
    assert!(answers.as_flattened().iter().all(|&count| count >= 5), "{answers:?}");
}

#[test]
fn questions_that_defeat_repair_alone_are_decided() {
    let played = |text: &str, names: &str| {
        Question::new(board(text)).with_played(named(&board(text), names)).unwrap()
    };
    let corners = "c6 e6 b5 f5 f3 e2 bx6 bz6 bw5 ca5 bw3 bx2";
    let frame = board("12x12");
    let inside =
        frame.squares().filter(|s| (2..10).contains(&s.row()) && (2..10).contains(&s.col()));
    for (question, has_tour) in [
        (played("9", "c1 b3 d4 c2"), false),
        (played("10", "b3 d4 c2"), false),
        (played("10 b3 j10", "c2"), false),
        (Question::new(board("3x22 l3 d2")).with_kind(Kind::Closed), false),
        (played("4x17 c4 b3 g1", "l2"), false),
        (Question::new(frame.clone().with_holes(inside).unwrap()), false),
        (Question::new(board(&format!("80 {corners}"))), true),
    ] {
        assert_eq!(solved(&question).tour().is_some(), has_tour, "{}", question.board());
    }
}

/// Each corner's holes leave a loop of four squares, which a tour can only start or end in.
#[test]
fn a_tour_has_ends_for_two_pockets_and_not_for_three() {
    let corners = ["c6 e6 b5 f5 f3 e2", "r6 p6 s5 o5 o3 p2", "c15 e15 b16 f16 f18 e19"];
    let holed = |count: usize, more: &str| {
        Question::new(board(&format!("20 {} {more}", corners[..count].join(" "))))
    };
    let tour = solved(&holed(2, "")).tour().cloned().unwrap();
    assert!([tour.start(), tour.end()].iter().all(|end| end.row() >= 16));
    assert_eq!(solved(&holed(3, "k10 m10 k12 m12 i10 i12")), Solution::Impossible(Reason::Pockets));
}

#[test]
fn other_pieces_and_wraps_get_closed_tours() {
    for text in [
        "10 piece=zebra",
        "10 piece=giraffe",
        "10 piece=0:3,2:2",
        "8 piece=fiveleaper",
        "14 piece=antelope",
        "31 a1 c7 piece=king",
        "30 piece=wazir",
        "9x11 wrap=both",
        "2x71 wrap=both",
        "1x99 piece=wazir wrap=cols",
    ] {
        assert!(
            solved(&Question::new(board(text)).with_kind(Kind::Closed)).tour().is_some(),
            "{text}"
        );
    }
    let ring = Question::new(board("1x99 piece=wazir wrap=cols")).with_kind(Kind::Open);
    assert_eq!(solved(&ring).tour(), None);
}

#[test]
fn several_starts_are_searched_as_one() {
    let board = board("11");
    let from =
        |names: &str| Question::new(board.clone()).with_starts(named(&board, names)).unwrap();
    assert_eq!(solved(&from("a10 b1 f6")).tour().map(Route::start), board.square("f6"));
    assert_eq!(solved(&from("a10 b1")), Solution::Impossible(Reason::Colours));
}

#[test]
fn a_hint_on_a_large_board_counts_the_last_moves() {
    let board = board("12");
    let tour = solved(&Question::new(board.clone())).tour().cloned().unwrap();
    let (played, rest) = tour.squares().split_at(144 - 22);
    let hints =
        hint(&Question::new(board.clone()).with_played(played.to_vec()).unwrap(), &Unwatched)
            .unwrap();
    let mut tours = Vec::new();
    let small = board.with_holes(played[..played.len() - 1].to_vec()).unwrap();
    extend(&small, &mut vec![played[played.len() - 1]], &mut |path| {
        tours.extend((path.len() == 23).then(|| path[1]))
    });
    assert!(tours.contains(&rest[0]));
    for (next, _) in hints.moves() {
        assert_eq!(
            hints.tours_by(next),
            Some(tours.iter().filter(|&&first| first == next).count() as u64)
        );
    }
}

#[test]
fn the_longest_paths_of_large_boards_are_proven() {
    let is_odd = |square: Square| usize::from((square.row() + square.col()) % 2);
    let is_inner = |square: Square| usize::from(matches!(square.row(), 1 | 2));
    let cases: [(&str, &dyn Fn(Square) -> usize); 5] = [
        ("10", &|_| 100),
        ("11", &|start| 121 - is_odd(start)),
        ("4x20", &|start| 80 - is_inner(start)),
        ("10 a1 j10 e5", &|start| 95 - is_odd(start)),
        ("1x70 piece=wazir", &|start| usize::from((start.col() + 1).max(70 - start.col()))),
    ];
    for (text, longest) in cases {
        let board = board(text);
        for score in scores(&Question::new(board.clone())) {
            let (start, route) = (score.start, score.routes().unwrap()[1]);
            let name = board.name(start);
            assert_eq!(score.longest_squares(), Some(longest(start)), "{text} from {name}");
            assert_eq!((length(route), route.start()), (longest(start), start));
            assert!(Route::new(&board, route.squares().to_vec()).is_ok() && score.ties.is_none());
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Squares that cannot be reached make a board large, and change no path.
    #[test]
    fn the_longest_path_on_a_large_board_is_the_judges((judge, _) in cases()) {
        let mut judge = crate::judge::Judge { played: Vec::new(), end: None, ..judge };
        judge.starts = judge.squares[..1].to_vec();
        (judge.cols, judge.joined[1]) = (200, false);
        judge.squares.extend((100..170).map(|col| Square::new(0, col)));
        let (question, mut most) = (question_of(&judge), 0);
        judge.extend(&judge.starts, &mut |path| most = most.max(path.len()));
        let score = scores(&question).remove(0);
        prop_assert!(judge.is_path(score.routes().unwrap()[1].squares()));
        prop_assert_eq!(score.longest_squares(), Some(most));
    }
}

#[test]
fn trials_estimate_the_exact_chance_whatever_the_threads() {
    let question = Question::new(board("5"));
    let scores = |seed: u64| {
        let comparer = Comparer::new(Rule::new().with_seed(seed)).with_trials(4000);
        comparer.by_start(&question, &Unwatched).unwrap().scores().unwrap().to_vec()
    };
    for score in scores(1) {
        let (tours, chance) = (score.trials_succeeding.unwrap(), score.ties.unwrap().chance);
        let spread = (4000.0 * chance * (1.0 - chance)).sqrt();
        assert!((tours as f64 - 4000.0 * chance).abs() <= 4.0 * spread);
    }
    assert_eq!(on_threads(1, || scores(1)), on_threads(3, || scores(1)));
    assert_ne!(scores(1), scores(2));
}

#[test]
fn a_stopped_comparison_keeps_the_paths_that_it_has_and_claims_no_more() {
    let (comparer, question) = (Comparer::new(Rule::new()), Question::new(board("9")));
    let sum = comparer.by_board(&[question], &StopAfter(0.into())).unwrap().remove(0);
    assert_eq!((sum.is_whole(), sum.starts_with_tour, sum.rule_finishes), (false, None, None));
    for text in ["3x7", "4x17"] {
        let (comparer, question) = (comparer.clone().with_trials(3), Question::new(board(text)));
        let (whole, mut outcomes) = (comparer.by_start(&question, &Unwatched).unwrap(), [0; 2]);
        for polls in (0..40).chain((6..16).map(|power| 1 << power)) {
            let comparison = comparer.by_start(&question, &StopAfter(polls.into())).unwrap();
            assert_eq!(comparison.is_whole(), comparison == whole, "{text}: {polls}");
            outcomes[usize::from(comparison.is_whole())] += 1;
            for score in comparison.scores().unwrap() {
                let best = score.ties.as_ref().map_or(0, |ties| length(&ties.best));
                assert!(score.at_least >= score.rule_squares.max(best));
            }
        }
        assert!(outcomes[0] > 0 && outcomes[1] > 0, "{text}: {outcomes:?}");
    }
}

/// Stops a search at the first progress that it reports.
#[derive(Default)]
struct FirstShare(std::sync::OnceLock<f64>);

impl Watcher for FirstShare {
    fn progress(&self, progress: Progress) {
        self.0.get_or_init(|| progress.share());
    }

    fn should_stop(&self) -> bool {
        self.0.get().is_some()
    }
}

#[test]
fn a_comparison_shows_its_pace_as_its_first_start_begins() {
    let watcher = FirstShare::default();
    let comparison = Comparer::new(Rule::new()).by_start(&Question::new(board("301")), &watcher);
    assert!(!comparison.unwrap().is_whole());
    assert_eq!(watcher.0.get(), Some(&(0.0625 / (301.0 * 301.0))));
}

/// A board of 600×600 has five whole stretches of 65,536 squares, so each pass asks five times.
#[test]
fn every_pass_over_a_large_board_heeds_the_watcher() {
    let polls = |search: &dyn Fn(&StopAfter) -> bool| {
        let watcher = StopAfter(u32::MAX.into());
        assert!(search(&watcher));
        u32::MAX - watcher.0.into_inner()
    };
    let from_corner =
        |text: &str| Question::new(board(text)).with_played([Square::new(0, 0)]).unwrap();
    // The graph, and the rule's route.
    let (pohl, wazir) = (Rule::new().with_tie_break(TieBreak::Pohl), board("600 piece=wazir"));
    let route = |watcher: &StopAfter| {
        pohl.route(&wazir, &[Square::new(0, 0)], watcher).is_ok_and(|r| r.is_tour())
    };
    assert_eq!(polls(&route), 2 * 5);
    assert!((0..10).all(|nth| !route(&StopAfter(nth.into()))));
    // The colouring, which for the camel takes a search.
    let camel = from_corner("600 piece=camel");
    let refute = |watcher: &StopAfter| solve(&camel, &Rule::new(), watcher).is_ok();
    assert!(polls(&refute) > 5);
    assert!((0..polls(&refute)).all(|nth| !refute(&StopAfter(nth.into()))));
    // The squares that can be reached, and the dead ends: here a1 and wb1.
    let question = from_corner("600 b1 wa1 piece=wazir");
    let is_refuted = |watcher: &StopAfter| {
        matches!(
            solve(&question, &Rule::new(), watcher),
            Ok(Solution::Impossible(Reason::DeadEnds(..)))
        )
    };
    assert_eq!(polls(&is_refuted), 1 + 2 * 5);
    let hints = hint(&from_corner("600"), &StopAfter(3.into())).unwrap();
    assert!(!hints.is_whole() && hints.can_finish.is_none());
}
