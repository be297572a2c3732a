//! The published values for long boards, other pieces and wrapped boards. The bench `published`
//! uses this file too, for those that take long.

use std::collections::{BTreeSet, HashMap};

use destrier::{BigUint, Board, By, Counter, Error, Kind, Lister, Question, Square, Unwatched};

pub(crate) struct Published {
    pub(crate) question: Question,
    quantity: String,
    value: BigUint,
}

impl Published {
    /// Every value but those of distinct tours, which are no counts of the engines.
    pub(crate) fn all() -> Vec<Self> {
        Self::rows().into_iter().filter(|published| !published.is_distinct()).collect()
    }

    /// The values of distinct tours.
    pub(crate) fn distinct() -> Vec<Self> {
        Self::rows().into_iter().filter(Self::is_distinct).collect()
    }

    fn is_distinct(&self) -> bool {
        self.quantity.starts_with("distinct")
    }

    fn rows() -> Vec<Self> {
        let mut reader = csv::Reader::from_path("tests/data/published-wider.csv").unwrap();
        let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
        rows.map(|row| Self::of(&row)).collect()
    }

    fn of(row: &HashMap<String, String>) -> Self {
        let [rows, cols, piece, wrap] = ["rows", "cols", "piece", "wrap"].map(|name| &row[name]);
        let board: Board = format!("{rows}x{cols} piece={piece} wrap={wrap}").parse().unwrap();
        let (corner, opposite) =
            (Square::new(0, 0), Square::new(board.rows() - 1, board.cols() - 1));
        let whole = Question::new(board);
        let question = match row["quantity"].as_str() {
            "directed_tours" | "distinct_paths" => whole,
            "cycles" | "distinct_cycles" => whole.with_kind(Kind::Closed),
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
        if self.is_distinct() {
            let classes = counter.clone().distinct().count(&self.question, &Unwatched)?;
            let found = match self.quantity.as_str() {
                "distinct_paths" => {
                    classes.tours().open().unwrap() + closable_paths(self.question.board())
                }
                _ => classes.tours().total().clone(),
            };
            assert_eq!(found, self.value, "{}", self.label());
            return Ok(());
        }
        let counts = counter.clone().by(By::Board).count(&self.question, &Unwatched)?;
        let cycles = counts.cycles().filter(|_| self.quantity == "cycles");
        assert_eq!(*cycles.unwrap_or(counts.tours().total()), self.value, "{}", self.label());
        Ok(())
    }
}

/// The sources count closed tours as paths too. Each class of cycles gives one for each link that it
/// can be cut at, but links that its own symmetries exchange give the same. The board is flat.
fn closable_paths(board: &Board) -> usize {
    let (rows, cols) = (board.rows(), board.cols());
    let image = |way: u8, link: [Square; 2]| {
        let mut link = link.map(|square| {
            let row = if way & 1 == 0 { square.row() } else { rows - 1 - square.row() };
            let col = if way & 2 == 0 { square.col() } else { cols - 1 - square.col() };
            if way & 4 == 0 { Square::new(row, col) } else { Square::new(col, row) }
        });
        link.sort_unstable();
        link
    };
    let cuts = |tour: &[Square]| {
        let onward = tour.iter().zip(tour.iter().cycle().skip(1));
        let links: BTreeSet<_> = onward.map(|(&from, &to)| image(0, [from, to])).collect();
        let keeps = |&way: &u8| links.iter().all(|&link| links.contains(&image(way, link)));
        let ways: Vec<u8> = (0..if rows == cols { 8 } else { 4 }).filter(keeps).collect();
        links.iter().filter(|&&link| ways.iter().all(|&way| link <= image(way, link))).count()
    };
    let cycles = Question::new(board.clone()).with_kind(Kind::Closed);
    let tours = Lister::new().distinct().tours(&cycles, usize::MAX, &Unwatched).unwrap();
    tours.iter().map(|tour| cuts(tour.squares())).sum()
}
