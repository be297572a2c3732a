//! Whole families of questions, each asked once on every core: the total time, and the slowest.
//! Every answer is checked. `cargo bench --bench sweeps -- NAME` runs one family, and
//! `SWEEP_TIMES=10` asks ten times as many random questions.

mod hard;

use std::fmt::Debug;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use destrier::{Board, Comparer, Kind, Question, Route, Rule, Solution, Square, TieBreak, Watcher};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

/// How long one question may take: in most families, in those of hard questions, and for a hint.
const PATIENCE: Duration = Duration::from_secs(30);
const HARD: Duration = Duration::from_secs(2);
const HINT: Duration = Duration::from_secs(1);

/// Stops a question that has taken too long, which fails its check.
struct Deadline(Instant);

impl Watcher for Deadline {
    fn should_stop(&self) -> bool {
        Instant::now() > self.0
    }
}

fn board(rows: u16, cols: u16) -> Board {
    Board::new(rows, cols).expect("a valid size")
}

fn from(board: &Board, start: Square, kind: Kind) -> Question {
    Question::new(board.clone())
        .with_kind(kind)
        .with_starts([start])
        .expect("a square of the board")
}

/// The flags that ask a question, but for the holes of a board that has very many.
fn label(question: &Question) -> String {
    let board = question.board();
    let flag = |flag: &str, squares: Vec<Square>| {
        let names = squares.iter().map(|&square| board.name(square).to_string());
        let is_shown = (1..2000).contains(&squares.len());
        if is_shown {
            format!(" --{flag} {}", Vec::from_iter(names).join(","))
        } else {
            String::new()
        }
    };
    let start = question.starts().take(question.has_chosen_starts().into());
    [
        format!(
            "-b {}x{} --piece {} --wrap {}",
            board.rows(),
            board.cols(),
            board.piece(),
            board.wrap()
        ),
        format!(" --kind {:?}", question.kind()),
        flag("holes", board.holes().collect()),
        flag("played", question.played().map_or(start.collect(), |path| path.squares().to_vec())),
        flag("end", Vec::from_iter(question.end())),
    ]
    .concat()
}

/// Asks every question, and says whether all were answered rightly and in time.
fn sweep(
    name: &str,
    questions: impl ParallelIterator<Item = Question>,
    check: fn(&Question, &Deadline) -> bool,
    patience: Duration,
) -> bool {
    let began = Instant::now();
    let time = |question: Question| {
        let began = Instant::now();
        let has_failed = !check(&question, &Deadline(began + patience));
        let (time, label) = (began.elapsed(), label(&question));
        if has_failed {
            println!("{name}: wrong or undecided: {label}");
        }
        (1, usize::from(has_failed), (time, label))
    };
    let (count, failed, (slowest, which)) =
        questions.map(time).reduce(Default::default, |a, b| (a.0 + b.0, a.1 + b.1, a.2.max(b.2)));
    println!(
        "{name}: {count} in {:.2?}, {failed} failed; the slowest, {slowest:.2?}: {which}",
        began.elapsed()
    );
    failed == 0
}

fn is_sound(question: &Question, tour: &Route) -> bool {
    Route::new(question.board(), tour.squares().to_vec()).is_ok_and(|tour| tour.is_tour())
        && question.starts().any(|start| start == tour.start())
        && question.played().is_none_or(|played| tour.squares().starts_with(played.squares()))
        && question.end().is_none_or(|end| end == tour.end())
        && question.kind() != if tour.is_closed() { Kind::Open } else { Kind::Closed }
}

/// From five wide up, and on long boards three or four wide, the colours and the four-wide
/// argument are the only reasons to have no tour. Each is checked here afresh.
fn solves(question: &Question, deadline: &Deadline) -> bool {
    let (board, start) = (question.board(), question.starts().next().expect("one start"));
    let is_odd = board.square_count() % 2 == 1;
    let inner = |side: u16, line: u16| {
        side == 4 && (matches!(line, 1 | 2) || question.kind() == Kind::Closed)
    };
    let is_barred = is_odd
        && (question.kind() == Kind::Closed || (start.row() + start.col()) % 2 == 1)
        || inner(board.rows(), start.row())
        || inner(board.cols(), start.col());
    match destrier::solve(question, &Rule::new(), deadline).as_ref().map(Solution::tour) {
        Ok(Some(tour)) => is_sound(question, tour),
        Ok(None) => is_barred,
        Err(_) => false,
    }
}

fn is_decided(question: &Question, deadline: &Deadline) -> bool {
    let solution = destrier::solve(question, &Rule::new(), deadline);
    solution.is_ok_and(|solution| solution.tour().is_none_or(|tour| is_sound(question, tour)))
}

fn has_tour(question: &Question, deadline: &Deadline) -> bool {
    let solution = destrier::solve(question, &Rule::new(), deadline);
    solution.is_ok_and(|solution| solution.tour().is_some_and(|tour| is_sound(question, tour)))
}

fn is_hinted(question: &Question, deadline: &Deadline) -> bool {
    destrier::hint(question, deadline)
        .is_ok_and(|hints| hints.is_whole() && !deadline.should_stop())
}

fn proves_longest(question: &Question, deadline: &Deadline) -> bool {
    destrier::longest_path(question, deadline).is_ok_and(|(longest, at_most)| {
        longest.squares().len() == at_most
            && Route::new(question.board(), longest.squares().to_vec()).is_ok()
    })
}

fn follows_ties(question: &Question, deadline: &Deadline) -> bool {
    let all = Comparer::new(Rule::new()).by_start(question, deadline);
    all.is_ok_and(|all| all.scores().is_some_and(|all| all.iter().all(|s| s.ties.is_some())))
}

fn small_boards() -> Vec<Board> {
    (1..=64).flat_map(|rows| (1..=64 / rows).map(move |cols| board(rows, cols))).collect()
}

fn every_start(boards: Vec<Board>, kinds: &[Kind]) -> impl ParallelIterator<Item = Question> {
    boards.into_par_iter().flat_map_iter(move |board| {
        let starts: Vec<Square> = board.squares().collect();
        starts.into_iter().flat_map(move |start| {
            kinds.iter().map(|&kind| from(&board, start, kind)).collect::<Vec<_>>()
        })
    })
}

fn pick<T: Copy + Debug>(random: &mut ChaCha8Rng, items: &[T]) -> T {
    items[random.next_u32() as usize % items.len()]
}

fn large_board(seed: u64) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let sides = [
        pick(random, &[3, 4, 5, 6, 7, 8, 9, 31, 100, 777, 2000]),
        30 + (random.next_u32() % 1971) as u16,
    ];
    let (rows, cols) =
        if seed.is_multiple_of(2) { (sides[0], sides[1]) } else { (sides[1], sides[0]) };
    let start = Square::new(random.next_u32() as u16 % rows, random.next_u32() as u16 % cols);
    from(&board(rows, cols), start, pick(random, &[Kind::All, Kind::Closed]))
}

/// An 8×8 game of random moves, or of the rule's with a random one at the end.
fn game(seed: u64) -> Question {
    let (random, board) = (&mut ChaCha8Rng::seed_from_u64(seed), board(8, 8));
    let mut played = vec![pick(random, &board.squares().collect::<Vec<Square>>())];
    if seed.is_multiple_of(4) {
        let route = Rule::new().with_tie_break(TieBreak::Random).with_seed(seed).route(
            &board,
            &played,
            &destrier::Unwatched,
        );
        played = route
            .expect("a start")
            .squares()
            .iter()
            .copied()
            .take(1 + seed as usize / 4 % 50)
            .collect();
    }
    for _ in 0..random.next_u32() % if played.len() > 1 { 4 } else { 36 } {
        let moves: Vec<Square> =
            board.neighbours(played[played.len() - 1]).filter(|s| !played.contains(s)).collect();
        played.extend((!moves.is_empty()).then(|| pick(random, &moves)));
    }
    let kind = pick(random, &[Kind::All, Kind::Open, Kind::Closed]);
    Question::new(board).with_kind(kind).with_played(played).expect("legal moves")
}

/// An 8×8 board with up to a dozen random holes.
fn holed(seed: u64) -> Question {
    let (random, whole) = (&mut ChaCha8Rng::seed_from_u64(seed), board(8, 8));
    let squares: Vec<Square> = whole.squares().collect();
    let board = whole
        .with_holes((0..=seed % 12).map(|_| pick(random, &squares)))
        .expect("squares are left");
    from(&board, pick(random, &board.squares().collect::<Vec<Square>>()), Kind::All)
}

fn far_leapers() -> impl ParallelIterator<Item = Question> {
    let boards = ["10 piece=zebra", "10 piece=giraffe", "10 piece=0:3,2:2", "8 piece=fiveleaper"];
    boards
        .into_par_iter()
        .map(|text| Question::new(text.parse().expect("a board")).with_kind(Kind::Closed))
}

/// A name, and what runs under it.
type Family<'a> = (&'a str, &'a dyn Fn(&str) -> bool);

fn main() -> ExitCode {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let middling =
        || (5..=30).flat_map(|rows| (5..=30).map(move |cols| board(rows, cols))).collect();
    let times: u64 = std::env::var("SWEEP_TIMES").map_or(1, |text| text.parse().expect("a number"));
    let seeds = |count: u64| (0..times * count).into_par_iter();
    let decide = |name: &str, count: u64, ask: fn(u64) -> Question| {
        sweep(name, seeds(count).map(ask), is_decided, HARD)
    };
    let pitted = |name: &str| {
        let one = |(side, percent)| {
            sweep(name, rayon::iter::once(hard::pitted(side, percent)), has_tour, PATIENCE)
        };
        [(500, 5), (1000, 5), (2000, 5), (2000, 1)].map(one) == [true; 4]
    };
    let families: [Family; 15] = [
        ("longest", &|name| {
            sweep(name, every_start(small_boards(), &[Kind::All]), proves_longest, PATIENCE)
        }),
        ("longest-holed", &|name| sweep(name, seeds(1000).map(holed), proves_longest, PATIENCE)),
        ("ties", &|name| {
            sweep(name, small_boards().into_par_iter().map(Question::new), follows_ties, PATIENCE)
        }),
        ("games", &|name| decide(name, 100_000, game)),
        ("solve", &|name| {
            sweep(name, every_start(middling(), &[Kind::All, Kind::Closed]), solves, PATIENCE)
        }),
        ("solve-large", &|name| sweep(name, seeds(400).map(large_board), solves, PATIENCE)),
        ("narrow", &|name| decide(name, 10_000, hard::narrow)),
        ("middling", &|name| decide(name, 10_000, hard::middling)),
        ("roomy", &|name| sweep(name, seeds(2_000).map(hard::roomy), is_decided, PATIENCE)),
        ("sparse", &|name| decide(name, 10_000, hard::sparse)),
        ("leapers", &|name| decide(name, 2_000, hard::leaper)),
        ("far-leapers", &|name| sweep(name, far_leapers(), has_tour, HARD)),
        ("pitted", &pitted),
        ("hints-8", &|name| {
            sweep(name, seeds(5_000).map(|seed| hard::game(8, seed)), is_hinted, HINT)
        }),
        ("hints-12", &|name| {
            sweep(name, seeds(5_000).map(|seed| hard::game(12, seed)), is_hinted, HINT)
        }),
    ];
    let chosen = families
        .into_iter()
        .filter(|(name, _)| asked.is_empty() || asked.iter().any(|word| word == name));
    let failed = chosen.filter(|(name, run)| !run(name)).count();
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
