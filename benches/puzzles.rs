//! Sets puzzles and solves them again, and prints their clues and times. It fails if one has too
//! many clues or another solution. `cargo bench --bench puzzles -- 3` takes three seeds of each.

use std::time::{Duration, Instant};

use destrier::{
    Board, Error, Kind, Question, Rule, Sampler, Setter, Unwatched, is_only_solution, solve,
};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

fn main() -> Result<(), Error> {
    let seeds = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(9);
    for (side, most_clues) in [(6, 9), (8, 18), (10, 36), (16, 128)] {
        set(side, Kind::All, false, most_clues, seeds)?;
    }
    set(8, Kind::Closed, false, 18, seeds)?;
    set(8, Kind::All, true, 18, seeds)?;
    sixteen_clues()
}

fn set(
    side: u16,
    kind: Kind,
    is_minimal: bool,
    most_clues: usize,
    seeds: u64,
) -> Result<(), Error> {
    let question = Question::new(Board::new(side, side)?).with_kind(kind);
    let (mut clues, mut setting, mut solving) = (Vec::new(), Vec::new(), Vec::new());
    for seed in 0..seeds {
        let setter = if is_minimal { Setter::new(seed).minimal() } else { Setter::new(seed) };
        let began = Instant::now();
        let puzzle = setter.puzzle(&question, &Unwatched)?.expect("the board has tours");
        setting.push(began.elapsed());
        clues.push(puzzle.clues().iter().len());
        let (time, is_only) = settle(&puzzle.question)?;
        solving.push(time);
        assert!(is_only != Some(false) && puzzle.clues().iter().len() <= most_clues, "seed {seed}");
    }
    let label = format!("{side}x{side}, {kind:?}{}", if is_minimal { ", minimal" } else { "" });
    println!(
        "{label}: clues {}; set in {}; solved in {}",
        spread(clues),
        spread(setting),
        spread(solving)
    );
    Ok(())
}

/// Sixteen steps of a random 8×8 tour, which may or may not leave others.
fn sixteen_clues() -> Result<(), Error> {
    let question = Question::new(Board::new(8, 8)?);
    let (mut dice, mut times, mut unique) = (ChaCha8Rng::seed_from_u64(0), Vec::new(), 0);
    for tour in Sampler::new(0).sample(&question, 101, &Unwatched)? {
        let mut clues = [(0, tour.start()); 16];
        (1..).zip(tour.squares().iter().copied()).sample_fill(&mut dice, &mut clues);
        let (time, is_only) = settle(&question.clone().with_clues(clues)?)?;
        times.push(time);
        unique += u32::from(is_only.expect("sixteen clues are quick to settle"));
    }
    println!("8x8, 16 random clues: {unique} of 101 unique; solved in {}", spread(times));
    Ok(())
}

/// The time to find a solution and to learn whether it is the only one, and whether it is.
fn settle(question: &Question) -> Result<(Duration, Option<bool>), Error> {
    let began = Instant::now();
    let solution = solve(question, &Rule::new(), &Unwatched)?;
    let tour = solution.tour().expect("the clues are a tour's");
    let is_only = is_only_solution(question, tour, &Unwatched)?;
    Ok((began.elapsed(), is_only))
}

/// The least, the median and the most.
fn spread<T: Ord + std::fmt::Debug>(mut values: Vec<T>) -> String {
    values.sort();
    let [least, median, most] = [0, values.len() / 2, values.len() - 1].map(|index| &values[index]);
    format!("{least:.1?}/{median:.1?}/{most:.1?}")
}
