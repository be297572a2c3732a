//! Solves 200 seeded puzzles, from 8×8 to 20×20 and from sparse to dense, and prints the times as CSV.
//!
//! `SAT_SOLVER` may hold the command of one, which is given each puzzle as a DIMACS file and must
//! exit with 10. Its time leaves out the writing of that file, and a pass that drops the steps which
//! are out of a square's reach.

use std::fmt::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use destrier::{Board, Error, Limits, Question, Rule, Square, solve};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PATIENCE: Duration = Duration::from_secs(5);

/// For each square in reading order, those that are a move away.
type Moves = [Vec<usize>];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("seed,piece,side,percent_given,seconds,sat_seconds");
    for seed in 0..200 {
        let (piece, side) = (["knight", "king", "wazir"][seed % 3], 8 + seed % 13);
        let percent = [10, 15, 20, 30, 45][seed % 5];
        let board: Board = format!("{side}x{side} piece={piece}").parse()?;
        let squares = Vec::from_iter(board.squares());
        let place = |own: Square| usize::from(own.row()) * side + usize::from(own.col());
        let moves =
            Vec::from_iter(squares.iter().map(|&own| board.neighbours(own).map(place).collect()));
        let mut dice = ChaCha8Rng::seed_from_u64(seed as u64);
        let mut clues = Vec::from_iter(random_tour(&moves, &mut dice).into_iter().enumerate());
        clues.shuffle(&mut dice);
        clues.truncate(side * side * percent / 100);

        let theirs = sat_time(&moves, &clues)?;
        let limits =
            Limits::new().with_time(theirs.map_or(PATIENCE, |time| PATIENCE.max(5 * time)));
        let began = Instant::now();
        let question = Question::new(board)
            .with_clues(clues.iter().map(|&(step, own)| (step + 1, squares[own])))?;
        let ours = match solve(&question, &Rule::new(), &limits) {
            Err(Error::Stopped) => None,
            solution => {
                let (time, solution) = (began.elapsed(), solution?);
                let tour = solution.tour().expect("the clues are a tour's");
                assert!(
                    tour.is_tour()
                        && clues.iter().all(|&(step, own)| tour.squares()[step] == squares[own])
                );
                Some(time)
            }
        };
        let [ours, theirs] = [ours, theirs]
            .map(|time| time.map_or(String::new(), |own| format!("{:.4}", own.as_secs_f64())));
        println!("{seed},{piece},{side},{percent},{ours},{theirs}");
    }
    Ok(())
}

/// Grows a path from either end. Where that meets the path itself, the part beyond is turned round,
/// and once it is whole, fifty such turns for each square mix it.
fn random_tour(moves: &Moves, dice: &mut ChaCha8Rng) -> Vec<usize> {
    let (mut path, mut turns) = (vec![0], 0);
    while turns < 50 * moves.len() {
        if dice.random() {
            path.reverse();
        }
        let next = *moves[path[path.len() - 1]].choose(dice).expect("each square has a move");
        match path.iter().position(|&own| own == next) {
            Some(index) => path[index + 1..].reverse(),
            None => path.push(next),
        }
        turns += usize::from(path.len() == moves.len());
    }
    path
}

/// Nothing, if there is no solver or it runs out of time.
fn sat_time(moves: &Moves, clues: &[(usize, usize)]) -> std::io::Result<Option<Duration>> {
    let Ok(solver) = std::env::var("SAT_SOLVER") else { return Ok(None) };
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, Formula::of(moves, clues).dimacs())?;
    let (began, mut command) = (Instant::now(), Command::new("timeout"));
    command.arg(PATIENCE.as_secs().to_string()).args(solver.split(' ')).arg(file.path());
    Ok((command.output()?.status.code() == Some(10)).then(|| began.elapsed()))
}

#[derive(Default)]
struct Formula {
    variables: i32,
    clauses: Vec<Vec<i32>>,
}

impl Formula {
    /// A variable for each square and each step that it may have.
    fn of(moves: &Moves, clues: &[(usize, usize)]) -> Self {
        let (count, mut formula) = (moves.len(), Self::default());
        let beside = |step: usize| {
            [step.wrapping_sub(1), step + 1].into_iter().filter(move |&own| own < count)
        };
        let allows =
            |square, step| clues.iter().all(|&clue| (clue.0 == step) == (clue.1 == square));
        let mut may: Vec<Vec<bool>> = (0..count)
            .map(|square| (0..count).map(|step| allows(square, step)).collect())
            .collect();
        let mut before = Vec::new();
        while may != before {
            before.clone_from(&may);
            for step in (0..count).chain((0..count).rev()) {
                for (square, near) in moves.iter().enumerate() {
                    may[square][step] &=
                        beside(step).all(|next| near.iter().any(|&own| may[own][next]));
                }
            }
        }
        let has: Vec<Vec<Option<i32>>> = may
            .iter()
            .map(|row| row.iter().map(|may| may.then(|| formula.fresh())).collect())
            .collect();
        for (index, row) in has.iter().enumerate() {
            for line in [row.clone(), has.iter().map(|row| row[index]).collect()] {
                let line = Vec::from_iter(line.into_iter().flatten());
                formula.at_most_one(&line);
                formula.clauses.push(line);
            }
            for (step, variable) in
                row.iter().enumerate().filter_map(|(step, own)| Some((step, (*own)?)))
            {
                let onward = |next: usize| {
                    moves[index]
                        .iter()
                        .filter_map(|&own| has[own][next])
                        .chain([-variable])
                        .collect()
                };
                formula.clauses.extend(beside(step).map(onward));
            }
        }
        formula
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    /// By pairs, or for many, by laying them out in a table of which one row and one column are chosen.
    fn at_most_one(&mut self, line: &[i32]) {
        if line.len() <= 6 {
            for (index, one) in line.iter().enumerate() {
                self.clauses.extend(line[..index].iter().map(|other| vec![-one, -other]));
            }
            return;
        }
        let width = line.len().isqrt() + 1;
        let [cols, rows] = [width, line.len().div_ceil(width)]
            .map(|count| Vec::from_iter((0..count).map(|_| self.fresh())));
        for (index, own) in line.iter().enumerate() {
            self.clauses.extend([vec![-own, cols[index % width]], vec![-own, rows[index / width]]]);
        }
        self.at_most_one(&cols);
        self.at_most_one(&rows);
    }

    fn dimacs(&self) -> String {
        let mut text = format!("p cnf {} {}\n", self.variables, self.clauses.len());
        for clause in &self.clauses {
            clause.iter().for_each(|literal| _ = write!(text, "{literal} "));
            text.push_str("0\n");
        }
        text
    }
}
