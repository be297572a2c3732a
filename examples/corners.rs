//! How many tours start in a corner of each small board, and one of them.
//!
//! `cargo run --release --no-default-features --example corners`

use destrier::{Board, Counter, Error, Question, Rule, Solution, Square, Unwatched};

fn main() -> Result<(), Error> {
    for (rows, cols) in [(3, 4), (4, 4), (5, 5), (6, 6)] {
        let board = Board::new(rows, cols)?;
        let question = Question::new(board.clone()).with_starts([Square::new(0, 0)])?;
        let counts = Counter::new().count(&question, &Unwatched)?;
        let example = match destrier::solve(&question, &Rule::new(), &Unwatched)? {
            Solution::Greedy(tour) | Solution::Repaired(tour) => {
                format!("one ends on {}", board.name(tour.end()))
            }
            Solution::Impossible(reason) => reason.describe(&board).to_string(),
        };
        println!("{board}: {} tours; {example}", counts.tours().total());
    }
    Ok(())
}
