//! The speed of samples, and the starts of 8x8 samples against the counted table.
//! `cargo bench --bench samples -- 20000` draws that many for the table, in place of 2,000.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use destrier::{Board, Error, Kind, Question, Route, Sampler, Square, Unwatched};

const TIMED: [(&str, Kind, usize); 10] = [
    ("6x6", Kind::All, 100_000),
    ("8x8", Kind::All, 1),
    ("8x8", Kind::All, 1000),
    ("8x8", Kind::Closed, 1000),
    ("10x10", Kind::All, 1),
    ("10x10", Kind::Closed, 1),
    ("3x200", Kind::All, 1000),
    ("5x50", Kind::All, 1000),
    ("6x30", Kind::Closed, 1000),
    ("8x8 piece=king", Kind::All, 1000),
];

fn main() -> Result<(), Error> {
    for (board, kind, count) in TIMED {
        draw(&Question::new(board.parse()?).with_kind(kind), count)?;
    }
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(2000);
    let board = Board::new(8, 8)?;
    compare_starts(&board, &draw(&Question::new(board.clone()), count)?);
    Ok(())
}

/// Draws tours, says how long that took, and checks each.
fn draw(question: &Question, count: usize) -> Result<Vec<Route>, Error> {
    let (board, kind, began) = (question.board(), question.kind(), Instant::now());
    let tours = Sampler::new(count as u64).sample(question, count, &Unwatched)?;
    println!("{board}, {kind:?}: {count} in {:.2?}", began.elapsed());
    assert_eq!(tours.len(), count);
    for tour in &tours {
        let checked = Route::new(board, tour.squares().to_vec())?;
        assert!(checked.is_tour() && (checked.is_closed() || kind != Kind::Closed));
    }
    Ok(tours)
}

/// The chi-square test, over the ten classes of starts under symmetry.
fn compare_starts(board: &Board, tours: &[Route]) {
    let class = |square: Square| {
        let [row, col] = [square.row(), square.col()].map(|line| line.min(7 - line));
        Square::new(row.min(col), row.max(col))
    };
    let mut classes: BTreeMap<Square, (f64, f64)> = BTreeMap::new();
    let mut table = csv::Reader::from_path("results/count-8x8.csv").expect("the table is there");
    for row in table.deserialize::<HashMap<String, String>>().flatten() {
        let start = board.square(&row["square"]).expect("a square of the board");
        classes.entry(class(start)).or_default().0 += row["total"].parse::<f64>().expect("a count");
    }
    tours.iter().for_each(|tour| classes.entry(class(tour.start())).or_default().1 += 1.0);
    let scale = tours.len() as f64 / classes.values().map(|(counted, _)| counted).sum::<f64>();
    let mut statistic = 0.0;
    for (&start, &(counted, drawn)) in &classes {
        let due = counted * scale;
        println!("{} and its images: {drawn} drawn, {due:.1} due", board.name(start));
        statistic += (drawn - due).powi(2) / due;
    }
    println!("chi-square {statistic:.1}, on {} degrees of freedom", classes.len() - 1);
    // A fair sample passes this 999 times in 1,000.
    assert!(statistic < 27.88);
}
