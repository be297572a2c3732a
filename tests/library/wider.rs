//! The published values for long boards, other pieces and wrapped boards. The bench `published`
//! uses this file too, for those that take long.

use std::collections::HashMap;

use destrier::{BigUint, Board, By, Counter, Error, Kind, Question, Square, Unwatched};

pub(crate) struct Published {
    pub(crate) question: Question,
    quantity: String,
    value: BigUint,
}

impl Published {
    /// Every value but those of distinct tours, which are no counts of the engines.
    pub(crate) fn all() -> Vec<Self> {
        let mut reader = csv::Reader::from_path("tests/data/published-wider.csv").unwrap();
        let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
        rows.filter(|row| !row["quantity"].starts_with("distinct"))
            .map(|row| Self::of(&row))
            .collect()
    }

    fn of(row: &HashMap<String, String>) -> Self {
        let [rows, cols, piece, wrap] = ["rows", "cols", "piece", "wrap"].map(|name| &row[name]);
        let board: Board = format!("{rows}x{cols} piece={piece} wrap={wrap}").parse().unwrap();
        let (corner, opposite) =
            (Square::new(0, 0), Square::new(board.rows() - 1, board.cols() - 1));
        let whole = Question::new(board);
        let question = match row["quantity"].as_str() {
            "directed_tours" => whole,
            "cycles" => whole.with_kind(Kind::Closed),
            "from_corner" => whole.with_starts([corner]).unwrap(),
            "corner_to_opposite" => {
                whole.with_starts([corner]).unwrap().with_end(opposite).unwrap()
            }
            other => panic!("no such quantity: {other}"),
        };
        Self { question, quantity: row["quantity"].clone(), value: row["value"].parse().unwrap() }
    }

    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.question.board(), self.quantity)
    }

    /// Counts, and panics unless that gives the published value.
    pub(crate) fn confirm(&self, counter: &Counter) -> Result<(), Error> {
        let counts = counter.clone().by(By::Board).count_exact(&self.question, &Unwatched)?;
        let cycles = counts.cycles().filter(|_| self.quantity == "cycles");
        assert_eq!(cycles.unwrap_or(counts.tours().total()), self.value, "{}", self.label());
        Ok(())
    }
}
