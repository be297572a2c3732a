//! The answer of `compare`.

use std::io::{self, Write};

use crate::board::{Board, Route, Square};
use crate::warnsdorff::{Comparison, Ties};
use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::svg::{self, Shade};
use super::{Format, Grouped, board_title, csv, json, some_squares, table};

/// Each column's name in CSV and JSON, and its shorter one in the table.
const COLUMNS: [(&str, &str); 12] = [
    ("square", "start"),
    ("row", "row"),
    ("col", "col"),
    ("warnsdorff_squares", "rule"),
    ("longest_squares", "longest"),
    ("gap", "gap"),
    ("tie_paths", "paths"),
    ("tie_tours", "tours"),
    ("worst_squares", "worst"),
    ("best_squares", "best"),
    ("success_chance", "chance"),
    ("orders_succeeding", "orders"),
];

const LEGEND: &str = "Lengths are in squares. From `paths` on, the columns take every way to break \
the plain rule's ties: `chance` takes each as a fair draw, and `orders` is how many of the 40,320 \
move orders give a tour.";

pub fn comparisons(
    out: &mut dyn Write,
    format: Format,
    board: &Board,
    all: &[Comparison],
) -> io::Result<()> {
    let rows = all.iter().map(|comparison| row(board, comparison)).collect();
    let name = |(long, short)| if format == Format::Table { short } else { long };
    let records = Records { columns: COLUMNS.map(name).into(), rows };
    match format {
        Format::Csv => csv::write(out, &records),
        Format::Json => write_json(out, board, all, &records),
        Format::Svg => write_svg(out, board, all),
        _ => {
            table::heading(out, &format!("Warnsdorff's rule on {}", board_title(board)))?;
            table::records(out, &records.without(&["row", "col"]))?;
            [LEGEND, &findings(board, all).join(" ")].iter().try_for_each(|text| {
                writeln!(out)?;
                table::paragraph(out, text)
            })
        }
    }
}

fn length(route: &Route) -> usize {
    route.squares().len()
}

fn proven(comparison: &Comparison) -> Option<&Route> {
    comparison.longest().is_proven().then(|| comparison.longest().route())
}

fn row(board: &Board, comparison: &Comparison) -> Vec<Value> {
    let (greedy, longest) = (length(comparison.greedy()), proven(comparison).map(length));
    let lengths = [Some(greedy), longest, longest.map(|longest| longest - greedy)];
    let ties = comparison.ties().map_or([const { Value::Empty }; 6], |ties| {
        [
            Value::count(ties.paths()),
            Value::count(ties.tours()),
            Value::Number(length(ties.worst())),
            Value::Number(ties.best_squares()),
            Value::Chance(ties.success_chance()),
            Value::Number(ties.orders_succeeding() as usize),
        ]
    });
    let lengths = lengths.map(|length| length.map(Value::Number).into());
    Value::place(board, comparison.start()).into_iter().chain(lengths).chain(ties).collect()
}

fn write_json(
    out: &mut dyn Write,
    board: &Board,
    all: &[Comparison],
    records: &Records,
) -> io::Result<()> {
    let mut rows = json::rows(records);
    let names = |route: Option<&Route>| json!(route.map(|route| Names(board, route.squares())));
    for (row, comparison) in rows.iter_mut().zip(all) {
        row["warnsdorff_path"] = names(Some(comparison.greedy()));
        row["longest_path"] = names(proven(comparison));
        row["worst_path"] = names(comparison.ties().map(Ties::worst));
    }
    json::write_document(out, &json!({ "board": board.to_string(), "rows": rows }))
}

/// The start from which the rule can fall the furthest short, with its worst path and the longest.
fn worst_case(all: &[Comparison]) -> Option<(&Route, &Route)> {
    let cases = all.iter().rev().filter_map(|c| Some((c.ties()?.worst(), proven(c)?)));
    cases.max_by_key(|&(worst, longest)| length(longest) - length(worst))
}

/// Where the rule fails, how often and how badly.
fn findings(board: &Board, all: &[Comparison]) -> Vec<String> {
    if all.iter().any(|comparison| proven(comparison).is_none() || comparison.ties().is_none()) {
        return vec!["A ? marks what the time limit left unknown.".to_owned()];
    }
    let starts = |test: &dyn Fn(&Comparison) -> bool| -> Vec<Square> {
        all.iter().filter(|c| test(c)).map(Comparison::start).collect()
    };
    let has_tour = |c: &Comparison| c.longest().route().is_tour();
    let (possible, finished) = (starts(&has_tour).len(), starts(&|c| c.greedy().is_tour()).len());
    let mut sentences = vec![match possible {
        0 => "No start asked for has a tour.".to_owned(),
        _ => format!(
            "Starts with a tour: {possible} of {}. The rule finishes from {finished}.",
            all.len()
        ),
    }];
    let short = starts(&|c| length(c.greedy()) < length(c.longest().route()));
    if !short.is_empty() {
        sentences.push(format!(
            "It falls short of the longest path from {}.",
            some_squares(board, &short)
        ));
    }
    let risky = starts(&|c| has_tour(c) && c.ties().is_some_and(|t| t.tours() < t.paths()));
    let ties = all.iter().filter(|c| has_tour(c)).filter_map(Comparison::ties);
    match ties.min_by(|one, other| one.success_chance().total_cmp(&other.success_chance())) {
        Some(ties) if !risky.is_empty() => sentences.push(format!(
            "Some way of breaking ties misses a tour from {}. The risk is highest from {}, where {} \
             of draws fail, and {} of the move orders.",
            if risky.len() == board.square_count() { "every start".to_owned() } else { some_squares(board, &risky) },
            board.name(ties.worst().start()),
            table::percent(1.0 - ties.success_chance()),
            Grouped(Ties::ORDERS - ties.orders_succeeding()),
        )),
        Some(_) => sentences.push("No way of breaking ties misses a tour.".to_owned()),
        None => {}
    }
    if let Some((worst, longest)) = worst_case(all).filter(|(w, l)| length(w) < length(l)) {
        let (start, worst, longest) = (board.name(worst.start()), length(worst), length(longest));
        sentences.push(format!(
            "At worst the rule stops after {worst} squares, from {start}, where {longest} are possible."
        ));
    }
    sentences
}

fn write_svg(out: &mut dyn Write, board: &Board, all: &[Comparison]) -> io::Result<()> {
    let chances = || all.iter().filter_map(|c| Some((c.start(), c.ties()?.success_chance())));
    let highest_risk = chances().map(|(_, chance)| 1.0 - chance).fold(f64::MIN_POSITIVE, f64::max);
    let shade = |(start, chance): (Square, f64)| {
        (start, Shade { depth: (1.0 - chance) / highest_risk, lines: vec![table::percent(chance)] })
    };
    let title = format!("Warnsdorff's rule on {}", board_title(board));
    let map = svg::heat_map(board, &chances().map(shade).collect());
    let mut panels = vec![map.titled(&title, "The chance of a tour, with ties drawn fairly")];
    for (route, title) in worst_case(all)
        .iter()
        .flat_map(|&(w, l)| [(w, "The rule at its worst"), (l, "The longest path")])
    {
        let caption = format!("{} squares from {}", length(route), board.name(route.start()));
        panels.push(svg::route(board, route.squares(), None).titled(title, &caption));
    }
    svg::write(out, &panels)
}
