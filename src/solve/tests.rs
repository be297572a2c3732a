//! Each search on its own, against a table over all subsets of the squares.

use super::turns;
use crate::board::{Board, Colouring, Square};
use crate::engine::course::{Course, HEAD, TAIL, in_course};
use crate::engine::exact::{Backtracker, Finding, Frontier, pocket};
use crate::engine::meter::Meter;
use crate::engine::repair::{Cover, Repair, repair};
use crate::graph::{Graph, Vertex};
use crate::run::dice::Dice;
use crate::run::watch::Unwatched;

const PLENTY: u64 = 1 << 40;

/// A connected shape of about `size` squares, for some piece and wrap.
fn shape(size: usize, dice: &mut Dice) -> Board {
    let piece = ["knight", "knight", "wazir", "king", "camel", "0:3,2:2", "1:1,1:2"][dice.below(7)];
    let wrap = ["none", "none", "cols", "both"][dice.below(4)];
    let (rows, cols) = (1 + dice.below(6), 2 + dice.below(size));
    let whole: Board = format!("{rows}x{cols} piece={piece} wrap={wrap}").parse().unwrap();
    let mut kept = vec![Square::new(0, 0)];
    for _ in 0..8 * size {
        let from = kept[kept.len() - 1 - dice.below(kept.len().min(3)) * dice.below(2)];
        let near: Vec<Square> = whole.neighbours(from).filter(|s| !kept.contains(s)).collect();
        if !near.is_empty() && kept.len() < size {
            kept.push(near[dice.below(near.len())]);
        }
    }
    let holes: Vec<Square> = whole.squares().filter(|square| !kept.contains(square)).collect();
    whole.with_holes(holes).unwrap()
}

/// Calls `test` with random courses, whose ends may be one square, a few, or any.
fn for_courses(count: usize, size: usize, mut test: impl FnMut(&Board, Course, &mut Dice)) {
    let dice = &mut Dice::new(12);
    for _ in 0..count {
        let board = shape(size, dice);
        let graph = Graph::new(&board, board.squares());
        let colouring = Colouring::of(&board);
        let gates = [0, 1].map(|_| {
            let mut gates: Vec<Vertex> = graph.vertices().collect();
            dice.shuffle(&mut gates);
            gates.truncate([1, 3, size][dice.below(3)]);
            gates
        });
        let course = Course::new(&graph, colouring.as_ref(), |at| {
            gates.each_ref().map(|gates| gates.contains(&at))
        });
        test(&board, course, dice);
    }
}

/// For each set of squares, where a path through just those can stop.
fn has_path(board: &Board, course: &Course) -> bool {
    let squares: Vec<Square> = board.squares().collect();
    let set = |test: &dyn Fn(usize) -> bool| {
        (0..squares.len()).filter(|&i| test(i)).map(|i| 1 << i).sum()
    };
    let near: Vec<usize> =
        squares.iter().map(|&from| set(&|to| board.is_move(from, squares[to]))).collect();
    let [starts, ends]: [usize; 2] =
        [HEAD, TAIL].map(|end| set(&|i| course.is_gate(end, Vertex::new(i + 2))));
    let mut stops = vec![0_usize; 1 << squares.len()];
    for visited in 1..stops.len() {
        stops[visited] = set(&|last| match visited ^ 1 << last {
            0 => starts & visited != 0,
            before => before < visited && stops[before] & near[last] != 0,
        });
    }
    stops[stops.len() - 1] & ends != 0
}

fn assert_is_path(board: &Board, course: &Course, path: &[Vertex]) {
    let squares = path.iter().map(|&vertex| course.square(vertex)).collect();
    assert!(crate::board::Route::new(board, squares).unwrap().is_tour(), "{board}");
    assert!(course.is_gate(HEAD, path[0]) && course.is_gate(TAIL, path[path.len() - 1]), "{board}");
}

/// Whether a finding is a path, which is checked.
fn is_yes(board: &Board, course: &Course, finding: Finding) -> bool {
    match finding {
        Finding::Links(links) => {
            assert_is_path(board, course, &Vec::from_iter(Cover::of(course.len(), links).path()));
            true
        }
        Finding::Nothing => false,
        Finding::Undecided => panic!("undecided: {board}"),
    }
}

/// What backtracking and the frontier search say, each with no help from the other.
fn exact_answers(board: &Board, course: &Course, dice: &mut Dice) -> [Option<bool>; 2] {
    let (meter, mut backtracker) = (&mut Meter::new(&Unwatched), Backtracker::whole(course));
    let swept =
        Frontier::new(&backtracker, course.graph).and_then(|mut f| f.run(PLENTY, meter).unwrap());
    let mut turns = (8..).map(|power| backtracker.run(1 << power, dice, meter).unwrap());
    let searched = turns.find(|finding| !matches!(finding, Finding::Undecided));
    [searched, swept].map(|finding| Some(is_yes(board, course, finding?)))
}

#[test]
fn each_exact_search_finds_a_path_just_when_there_is_one() {
    let mut answers = [0; 2];
    for_courses(1500, 13, |board, course, dice| {
        let truth = has_path(board, &course);
        assert_eq!(exact_answers(board, &course, dice), [Some(truth); 2], "{board}");
        answers[usize::from(truth)] += 1;
    });
    assert!(answers.iter().all(|&count| count > 300), "{answers:?}");
}

#[test]
fn repair_finds_most_paths_and_denies_none() {
    let (mut found, mut missed, mut refuted) = (0, 0, 0);
    for_courses(1500, 13, |board, course, dice| {
        let truth = has_path(board, &course);
        let (dice, meter) = (dice, &mut Meter::new(&Unwatched));
        match repair(&course, Vec::new(), 10_000, dice, meter).unwrap() {
            Repair::Whole(cover) => {
                assert_is_path(board, &course, &Vec::from_iter(cover.path()));
                found += 1;
            }
            Repair::NoCover => {
                assert!(!truth, "{board}");
                refuted += 1;
            }
            Repair::Stuck(..) => missed += usize::from(truth),
        }
    });
    assert!(found > 10 * missed && refuted > 200, "{found} {missed} {refuted}");
}

#[test]
fn the_cases_of_a_pocket_lose_no_path() {
    let mut splits = 0;
    for_courses(1500, 13, |board, course, dice| {
        let centre = Vertex::new(2 + dice.below(course.len() - 2));
        let (dice, meter) = (dice, &mut Meter::new(&Unwatched));
        if let Some(pocket) = pocket::find(&course, centre, PLENTY, dice, meter).unwrap() {
            let truth = has_path(board, &course);
            assert_eq!(pocket.cases.iter().any(|case| has_path(board, case)), truth, "{board}");
            splits += usize::from(truth);
        }
    });
    assert!(splits > 50, "{splits}");
}

#[test]
fn on_larger_shapes_the_searches_agree_alone_and_taking_turns() {
    let mut answers = [0; 2];
    for_courses(300, 36, |board, course, dice| {
        let [searched, swept] = exact_answers(board, &course, dice);
        let copy = course.narrowed(HEAD, |_| true);
        let path = turns::decide(copy, Vec::new(), &Unwatched).unwrap();
        let vertices = |path| Vec::from_iter(course.graph.path(path).map(in_course));
        path.iter().for_each(|path| assert_is_path(board, &course, &vertices(path.clone())));
        assert_eq!([searched, swept.or(searched)], [Some(path.is_ok()); 2], "{board}");
        answers[usize::from(path.is_ok())] += usize::from(swept.is_some());
    });
    assert!(answers.iter().all(|&count| count > 50), "{answers:?}");
}

#[test]
fn a_long_sweep_traces_its_path_back_through_the_layers_that_it_kept() {
    let board = Board::new(3, 400).unwrap();
    let graph = Graph::new(&board, board.squares());
    let course = Course::new(&graph, None, |vertex| [vertex == Vertex::new(0), true]);
    let mut frontier = Frontier::new(&Backtracker::whole(&course), &graph).unwrap();
    let finding = frontier.run(PLENTY, &mut Meter::new(&Unwatched)).unwrap().unwrap();
    assert!(is_yes(&board, &course, finding));
}
