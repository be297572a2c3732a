//! Values from elsewhere. `tests/data/README.md` says where each file comes from.

use std::collections::HashMap;

use destrier::{
    Board, By, Comparer, Counter, Counts, Engine, Kind, Lister, Piece, Question, Rule, Square,
    Unwatched, Wrap,
};

use crate::common::{listed, total};
use crate::wider::Published;

type Row = HashMap<String, String>;

fn rows(path: &str) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// Each board and value that is published for a quantity.
fn published(quantity: &str) -> Vec<(Board, String)> {
    let rows =
        rows("tests/data/published.csv").into_iter().filter(|row| row["quantity"] == quantity);
    let value =
        |row: Row| (board(&format!("{}x{}", row["rows"], row["cols"])), row["value"].clone());
    let values: Vec<(Board, String)> = rows.map(value).collect();
    assert!(!values.is_empty(), "{quantity}");
    values
}

fn board(size: &str) -> Board {
    let (rows, cols) = size.split_once('x').unwrap();
    Board::new(rows.parse().unwrap(), cols.parse().unwrap()).unwrap()
}

fn squares(board: &Board, names: &str) -> Vec<Square> {
    names.split_whitespace().map(|name| board.square(name).unwrap()).collect()
}

fn count(engine: Engine, question: &Question) -> Counts {
    Counter::new().with_engine(engine).count(question, &Unwatched).unwrap()
}

/// The board both ways round, with each engine that counts it in about a second.
fn quick_ways(board: &Board, kind: Kind) -> Vec<(Engine, Question)> {
    let slack = if kind == Kind::Closed { 6 } else { 0 };
    let sweeps = board.rows() <= if kind == Kind::Closed { 7 } else { 6 };
    let engines = [(Engine::Walk, board.square_count() <= 40 + slack), (Engine::Sweep, sweeps)];
    let boards = [board.clone(), Board::new(board.cols(), board.rows()).unwrap()];
    let ways =
        |(engine, _)| boards.clone().map(|board| (engine, Question::new(board).with_kind(kind)));
    engines.into_iter().filter(|&(_, is_quick)| is_quick).flat_map(ways).collect()
}

/// Gives the boards that no engine counts quickly. Their values are checked in `results/`.
fn assert_as_published(
    quantity: &str,
    kind: Kind,
    figure: fn(&Counts) -> &destrier::BigUint,
) -> Vec<String> {
    let mut slow = Vec::new();
    for (board, value) in published(quantity) {
        slow.extend(quick_ways(&board, kind).is_empty().then(|| board.to_string()));
        for (engine, question) in quick_ways(&board, kind) {
            let counts =
                Counter::new().with_engine(engine).by(By::Board).count(&question, &Unwatched);
            assert_eq!(figure(&counts.unwrap()).to_string(), value, "{board} {engine:?}");
        }
    }
    slow
}

#[test]
fn small_boards_of_other_pieces_are_as_published() {
    let small = Published::all().into_iter().filter(|p| p.question.board().square_count() <= 25);
    assert_eq!(small.map(|published| published.confirm(&Counter::new()).unwrap()).count(), 71);
}

#[test]
fn narrow_boards_of_every_piece_are_as_published_by_the_sweep() {
    let is_quick = |published: &Published| {
        let board = published.question.board();
        let (width, length) = (board.rows().min(board.cols()), board.rows().max(board.cols()));
        match (board.piece() == Piece::KNIGHT, board.wrap()) {
            (true, _) => width <= 3 || width == 4 && length <= 100 || width == 5 && length <= 22,
            (false, Wrap::Both) => width <= 5,
            // On the widest of these, counts outgrow their rows before they reach a wide seam.
            (false, _) => width <= 8 || width <= 14 && board.piece() == "wazir".parse().unwrap(),
        }
    };
    let sweep = Counter::new().with_engine(Engine::Sweep);
    let quick = Published::all().into_iter().filter(is_quick);
    assert_eq!(quick.map(|published| published.confirm(&sweep).unwrap()).count(), 206);
}

#[test]
fn totals_are_as_published() {
    let slow = assert_as_published("directed_tours", Kind::All, |counts| counts.tours().total());
    assert_eq!(slow, ["7x7", "7x8", "7x9", "8x8"]);
}

#[test]
fn cycles_are_as_published() {
    let slow =
        assert_as_published("closed_undirected", Kind::Closed, |counts| counts.cycles().unwrap());
    assert_eq!(slow, ["8x8"]);
}

#[test]
fn the_totals_in_results_agree_with_every_published_one_that_they_cover() {
    let totals = rows("results/totals.csv");
    for (quantity, column) in [("directed_tours", "total"), ("closed_undirected", "cycles")] {
        for (board, value) in published(quantity) {
            let found =
                &totals.iter().find(|row| row["board"] == board.to_string()).unwrap()[column];
            assert!(
                *found == value || found.is_empty() && board.square_count() == 64,
                "{board} {column}"
            );
        }
    }
}

#[test]
fn the_rows_in_results_agree_with_every_published_value_that_they_cover() {
    let files = (3..=8).map(|side| format!("rows-{side}")).chain(["cycles-9x10".to_owned()]);
    let found: Vec<Row> = files.flat_map(|file| rows(&format!("results/{file}.csv"))).collect();
    let mut compared = 0;
    for row in rows("tests/data/published-wider.csv").iter().filter(|row| row["piece"] == "knight")
    {
        let column = if row["quantity"] == "directed_tours" { "total" } else { &row["quantity"] };
        let board = format!("{}x{}", row["rows"], row["cols"]);
        let own = found.iter().find(|own| own["board"] == board && row["wrap"] == "none");
        if let Some(value) = own.and_then(|own| own.get(column)) {
            assert_eq!(*value, row["value"], "{board} {column}");
            compared += 1;
        }
    }
    assert!(compared > 80, "{compared}");
}

#[test]
fn the_starts_of_8x8_in_results_add_up_to_the_published_total() {
    let total: u64 =
        rows("results/count-8x8.csv").iter().map(|row| row["total"].parse::<u64>().unwrap()).sum();
    assert!(published("directed_tours").contains(&(board("8x8"), total.to_string())));
}

#[test]
fn open_tours_and_those_from_each_start_are_as_published() {
    for (board, undirected) in published("nonclosable_undirected") {
        let open = total(&count(Engine::Auto, &Question::new(board).with_kind(Kind::Open)));
        assert_eq!((open / 2).to_string(), undirected);
    }
    for start in board("6x6").squares() {
        for (board, tours) in published(&format!("start_{}_{}", start.row() + 1, start.col() + 1)) {
            let question = Question::new(board).with_starts([start]).unwrap();
            assert_eq!(count(Engine::Auto, &question).tours().total().to_string(), tours);
        }
    }
}

#[test]
fn distinct_tours_are_as_published() {
    let distinct = |board: Board, kind: Kind| {
        listed(&Lister::new().distinct(), &Question::new(board).with_kind(kind)).len()
    };
    for (board, classes) in
        published("distinct_closed").into_iter().filter(|(b, _)| b.square_count() <= 54)
    {
        assert_eq!(distinct(board, Kind::Closed).to_string(), classes);
    }
    // The sources count a closed tour once for each place to cut it, so boards with one differ.
    let has_none_closed = |board: &Board| distinct(board.clone(), Kind::Closed) == 0;
    for (board, classes) in published("distinct_open") {
        if board.square_count() <= 40 && has_none_closed(&board) {
            assert_eq!(distinct(board, Kind::All).to_string(), classes);
        }
    }
}

#[test]
fn positions_with_holes_and_played_moves_have_the_known_completions() {
    for row in rows("tests/data/positions.csv") {
        let whole = board(&row["board"]);
        let (holes, played) = (squares(&whole, &row["holes"]), squares(&whole, &row["played"]));
        let question = Question::new(whole.with_holes(holes).unwrap()).with_played(played).unwrap();
        for engine in [Engine::Walk, Engine::Sweep] {
            let tours = count(engine, &question).tours().clone();
            let found = [tours.open(), tours.closed()].map(|count| count.unwrap().to_string());
            assert_eq!(found, [&*row["open"], &*row["closed"]], "{row:?}");
        }
        assert_eq!(
            listed(&Lister::new(), &question).len() as u64,
            total(&count(Engine::Auto, &question))
        );
    }
}

#[test]
fn the_rule_takes_the_known_routes() {
    let board = board("6x6");
    for row in rows("tests/data/routes-6x6.csv") {
        let question =
            Question::new(board.clone()).with_starts(squares(&board, &row["square"])).unwrap();
        let solution = destrier::solve(&question, &Rule::new(), &Unwatched).unwrap();
        assert_eq!(solution.tour().unwrap().squares(), squares(&board, &row["route"]));
    }
}

#[test]
fn the_ties_of_8x8_are_as_published() {
    let comparison =
        Comparer::new(Rule::new()).by_start(&Question::new(board("8x8")), &Unwatched).unwrap();
    let scores = comparison.scores().unwrap();
    for score in scores.iter().filter(|s| s.start.row() <= s.start.col() && s.start.col() < 4) {
        let (start, ties) = (score.start, score.ties.as_ref().unwrap());
        let value = |name: &str| {
            published(&format!("warnsdorff_{name}_{}_{}", start.row() + 1, start.col() + 1))
                .remove(0)
                .1
        };
        assert_eq!(
            [ties.paths, ties.tours].map(|count| count.to_string()),
            [value("paths"), value("tours")]
        );
        assert!((ties.chance - value("prob").parse::<f64>().unwrap()).abs() < 1e-6);
    }
    let ties = || scores.iter().map(|score| score.ties.as_ref().unwrap());
    let shortest = ties().map(|ties| ties.worst.squares().len()).min().unwrap();
    assert_eq!(shortest.to_string(), published("warnsdorff_shortest_squares")[0].1);
    let mean = ties().map(|ties| ties.chance).sum::<f64>() / 64.0;
    assert_eq!(format!("{mean:.3}"), published("warnsdorff_prob_mean")[1].1);
}

#[test]
fn longest_paths_are_as_published() {
    for (board, squares) in published("longest_path_squares") {
        let (longest, at_most) = destrier::longest_path(&Question::new(board), &Unwatched).unwrap();
        assert_eq!((longest.squares().len() == at_most, at_most.to_string()), (true, squares));
    }
}

#[test]
fn the_checkpoints_in_results_add_up_to_their_tables_and_to_the_published_values() {
    let published = rows("tests/data/published-wider.csv");
    let mut compared = 0;
    for name in ["total-8x9", "total-8x10", "total-9x9", "cycles-9x10"] {
        let counts = destrier::merge([format!("results/{name}.ckpt")]).unwrap();
        let (board, table) = (counts.question().board(), &rows(&format!("results/{name}.csv"))[0]);
        let found = [
            ("directed_tours", "total", counts.tours().total()),
            ("cycles", "cycles", counts.cycles().unwrap()),
        ];
        for (quantity, column, value) in found.into_iter().filter(|own| table.contains_key(own.1)) {
            assert_eq!(table[column], value.to_string(), "{name}");
            let is_same = |row: &&Row| {
                [&row["piece"], &row["wrap"], &row["quantity"]] == ["knight", "none", quantity]
                    && format!("{}x{}", row["rows"], row["cols"]) == board.to_string()
            };
            for row in published.iter().filter(is_same) {
                assert_eq!(row["value"], table[column], "{name}");
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 5);
}
